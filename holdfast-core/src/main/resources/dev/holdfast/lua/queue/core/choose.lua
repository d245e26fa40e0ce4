-- Decides which of the stored jobs a claim gets: a suspect, or ready jobs.

local function readRecords(ids)
  local records = Jobs.readRecords(ids)
  for i = 1, #ids do
    if not records[i] then return Lost.dropLost(ids, records) end
  end
  return ids, records
end

-- Returns nothing while there is work that must come before a claim. Otherwise it returns the `ids` and `records` of
-- the jobs to run; `suspect`, if the one job is that; `dry`, if no job is left; and `noteless`, if none has a note.
function Choose.choose(want)
  if meta.rerank then return CatchUp.rerank() end
  if usesFeatures and (not Points.beforeClaim() or CatchUp.promoteDue()) then return nil end

  local suspect = args.idle and present[K.suspects] and redis.call("ZPOPMIN", K.suspects)[1]
  local taken, noteless, dry
  if suspect then
    taken = {suspect}
  elseif usesFeatures or present[K.tombstones] then
    taken, noteless = Take.takeReady(want)
  else
    -- Nothing can come before the head of the list, so there is no need to look first.
    taken, noteless = redis.call("LPOP", K.ready, digits(want)), true
    dry = #taken < want
  end
  local ids, records = readRecords(usesFeatures and Points.afterTake(taken) or taken)
  dry = dry or not (suspect or #ids == want or Take.anyReady())
  return {ids = ids, records = records, suspect = suspect and true, dry = dry, noteless = noteless}
end
