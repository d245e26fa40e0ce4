-- Decides which of the stored jobs a claim gets: a suspect, or ready jobs.

-- Returns whether delayed jobs are to be made ready. No job falls due during a call, so one look is enough.
local due
function Choose.anyDue()
  if due == nil then due = meta.promotingSince ~= nil or Util.untilLowest(K.delayed) == 0 end
  return due
end

-- An id has no record only if someone deleted it. Nothing can run, so it is counted for the audit and dropped.
local function dropLost(ids)
  local records, kept, keptRecords, lost = Jobs.readRecords(ids), {}, {}, {}
  for i = 1, #ids do
    if not records[i] then lost[#lost + 1] = ids[i] end
  end
  if #lost == 0 then return ids, records end
  for i = 1, #ids do
    if records[i] then kept[#kept + 1], keptRecords[#kept + 1] = ids[i], records[i] end
  end
  Ending.endJobs(lost, "removed")
  Store.count("lost", #lost)
  return kept, keptRecords
end

-- Returns nothing while there is work that must come before a claim. Otherwise it returns the `ids` and `records` of
-- the jobs to run; `suspect`, if the one job is that; `dry`, if no job is left; and `noteless`, if none has a note.
function Choose.choose(want)
  if meta.rerank then return CatchUp.rerank() end
  if not Points.beforeClaim() or Choose.anyDue() and CatchUp.promoteDue() then return nil end

  local suspect = args.idle and present[K.suspects] and redis.call("ZPOPMIN", K.suspects)[1]
  local taken, noteless
  if suspect then taken = {suspect} else taken, noteless = Take.takeReady(want) end
  local ids, records = dropLost(Points.afterTake(taken))
  local dry = not (suspect or #ids == want or Take.anyReady())
  return {ids = ids, records = records, suspect = suspect and true, dry = dry, noteless = noteless}
end
