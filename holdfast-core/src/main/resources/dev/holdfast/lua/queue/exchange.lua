#!lua flags=allow-oom
-- Settles finished jobs and claims new ones, in one round trip.
-- State:  active -> completed, delayed, ready or dead; then delayed -> ready; then ready or upstream -> active.
-- Args:   settle (see settle.lua), want (the most jobs to claim), lease, holder, salt,
--         renewed (whether the holder renews its leases), idle (whether it runs nothing, so may take a suspect),
--         plan (to take only certain members of sorted sets; see intake.lua)
-- Result: {"OK", refused settlements, now, wait, suspects waiting, misfit keys, token, alone, ids, records, notes}
--         `wait` is 0 if there may be more to claim, else the time until a job is due, or -1 if none is known.
-- Resend: numbered. A repeat gets the jobs of the claim that the first call made.
--#include queue/include/layout
--#include common/call
--#include queue/include/current
--#include common/grace
--#include queue/include/settle
--#include queue/include/take
--#include queue/include/intake

local function readRecords(ids)
  return #ids > 0 and redis.call("HMGET", K.jobs, unpack(ids)) or {}
end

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

-- Returns the ids and records of the jobs to run, whether the one job is a suspect, and whether that was all.
local function choose()
  if args.plan then
    local ids = {}
    takePlain(ids, args.want, 0)
    return ids, readRecords(ids), false, false
  end
  promoteDue()
  local suspect = args.idle and present[K.suspects] and redis.call("ZPOPMIN", K.suspects)[1]
  local ids, records = dropLost(suspect and {suspect} or takeReady(args.want))
  enterProcessing(ids)
  if suspect or #ids == args.want or anyReady() then return ids, records, suspect, false end
  if not plain then return ids, records, false, true end

  local bytes = 0
  for _, record in ipairs(records) do bytes = bytes + #record end
  local dry = takePlain(ids, args.want, bytes)
  return ids, readRecords(ids), false, dry
end

local function reply(refused, token, alone, ids, records, dry)
  finish(dry)
  local wait = dry and (sooner(untilNextDue(), untilPlainDue) or -1) or 0
  local notes = present[K.notes] and #ids > 0 and redis.call("HMGET", K.notes, unpack(ids)) or {}
  local suspects = size("ZCARD", K.suspects)
  return {"OK", refused, now, wait, suspects, misfits, token, alone, table.concat(ids), records, notes}
end

noteActivity()

if earlierAnswer then
  local refused, token, alone = unpack(earlierAnswer)
  local header, open = readClaim(token)
  local ids = splitIds(open)
  if header then setDeadline(token, args.lease) end
  return reply(refused, token, alone, ids, readRecords(ids), false)
end

local refused = settle(args.settle)
local ids, records, suspect, dry = {}, {}, false, false
if args.want > 0 then ids, records, suspect, dry = choose() end

local token, alone = "0", suspect and 1 or 0
if #ids > 0 then
  local header = {holder = args.holder, startedAt = now, renewed = args.renewed, alone = alone == 1 or nil}
  token = openClaim(cjson.encode(header) .. "\n", ids, args.lease)
end
remember({refused, token, alone})
return reply(refused, token, alone, ids, records, dry)
