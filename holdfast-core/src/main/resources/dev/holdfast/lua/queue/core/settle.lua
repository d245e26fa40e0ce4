-- Takes finished jobs out of their claims, and ends them or puts them back.

-- The results that handlers have set follow the arguments, in the order of the ids in args.results.
local function resultsById()
  if not args.results then return nil end
  local results = {}
  for i, id in ipairs(args.results) do results[id] = ARGV[i + 1] end
  return results
end

-- Each entry has a `claim` token, its `ids`, and `verdicts` by id for those that did not simply complete. Returns the
-- token and id of each job that its claim no longer held, and the ids of those that were superseded.
function Settle.settle(entries)
  local refused, superseded, completed, anyVerdicts = {}, {}, {}, false
  for _, entry in ipairs(entries) do
    local ids = Claims.takeSettled(entry, refused)
    Points.onLeaveClaim(ids)
    if entry.verdicts then ids, anyVerdicts = Verdicts.applyAll(ids, entry.verdicts, superseded), true end
    local earlier = #completed
    if earlier == 0 then
      completed = ids
    else
      for i = 1, #ids do completed[earlier + i] = ids[i] end
    end
  end
  Ending.endJobs(completed, "completed", resultsById())
  -- A call that may have added to what is kept also trims it. Rescues trim the rest.
  if anyVerdicts or #entries > 0 and Points.keepsOutcomes() then Points.trimKept() end
  return refused, superseded
end
