-- Takes finished jobs out of their claims, and ends them or puts them back.

-- Each entry has a `claim` token, its `ids`, and `verdicts` by id for those that did not simply complete. Returns the
-- token and id of each job that its claim no longer held, and the ids of those that were superseded, or false for none.
function Settle.settle(entries)
  local refused, superseded, completed = false, false, nil
  for i = 1, #entries do
    local entry = entries[i]
    local ids, missing = Claims.takeFromClaim(entry.claim, entry.ids)
    for j = 1, missing and #missing or 0 do
      refused = refused or {}
      refused[#refused + 1] = entry.claim .. "/" .. missing[j]
    end
    if usesFeatures then Points.onLeaveClaim(ids) end
    if entry.verdicts then
      superseded = superseded or {}
      ids = Verdicts.applyAll(ids, entry.verdicts, superseded)
    end
    if completed then
      local earlier = #completed
      for j = 1, #ids do completed[earlier + j] = ids[j] end
    end
    completed = completed or ids
  end
  Ending.endJobs(completed, "completed", args.results and Outcomes.resultsById())
  -- A call that may have added to what is kept also trims it, as one with verdicts may have. Rescues trim the rest.
  if superseded or usesFeatures and InUse.outcomes() then Points.trimKept() end
  return refused, superseded
end
