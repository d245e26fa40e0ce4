-- Decides what a claim gets: a suspect, ready jobs, or new items from the plain keys.
--#include queue/include/catch_up
--#include queue/include/ending
--#include queue/include/intake
--#include queue/include/take

-- An id has no record only if someone deleted it. Nothing can run, so it is counted for the audit and dropped.
local function dropLost(ids)
  local records, kept, keptRecords, lost = readRecords(ids), {}, {}, {}
  for i = 1, #ids do
    if not records[i] then lost[#lost + 1] = ids[i] end
  end
  if #lost == 0 then return ids, records end
  for i = 1, #ids do
    if records[i] then kept[#kept + 1], keptRecords[#kept + 1] = ids[i], records[i] end
  end
  endJobs(lost, "removed")
  count("lost", #lost)
  return kept, keptRecords
end

-- A job waits in spite of a successor only if an import, a repair or an earlier release has put it back.
local function dropSuperseded(ids)
  if #ids == 0 or not (present[K.blocked] and present[K.unique]) then return ids end
  local kept, superseded = {}, {}
  for i, note in ipairs(readNotes(ids)) do
    table.insert(note.successor and hasSuccessor(ids[i], note) and superseded or kept, ids[i])
  end
  endJobs(superseded, "superseded")
  return kept
end

-- Jobs that keep being put off must not shut the plain keys out, so after a claim that was full of them, new items get
-- a turn. A script can tell that a job without a note is active only if the list is empty when it is made.
local function isIntakesTurn()
  local head = meta.intakeOwed and not present[K.ready] and lowest(K.ranked)
  return head and head ~= idOfMember(head)
end

-- Returns the ids and records of the jobs to run, whether the one job is a suspect, and whether that was all.
local function choose(want)
  if args.plan or isIntakesTurn() then
    local ids = {}
    takePlain(ids, want, 0)
    if meta.intakeOwed then set("intakeOwed", nil) end
    if args.plan or #ids > 0 then return ids, readRecords(ids), false, false end
  end
  if not catchUp() then return {}, {}, false, false end

  local suspect = args.idle and present[K.suspects] and redis.call("ZPOPMIN", K.suspects)[1]
  local ids, records = dropLost(dropSuperseded(suspect and {suspect} or takeReady(want)))
  enterProcessing(ids)
  local more = suspect or #ids == want or anyReady()
  if plain then set("intakeOwed", more and 1 or nil) end
  if more or not plain then return ids, records, suspect, not more end

  local bytes = 0
  for _, record in ipairs(records) do bytes = bytes + #record end
  local dry = takePlain(ids, want, bytes)
  return ids, readRecords(ids), false, dry
end
