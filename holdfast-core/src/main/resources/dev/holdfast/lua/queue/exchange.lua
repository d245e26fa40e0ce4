#!lua flags=allow-oom
-- Settles finished jobs and claims new ones, in one round trip.
-- State:  active -> completed, delayed, ready, dead or removed; then delayed -> ready;
--         then ready or upstream -> active.
-- Args:   settle and results (see settle.lua), want (the most jobs to claim), lease, holder, salt,
--         renewed (whether the holder renews its leases), idle (whether it runs nothing, so may take a suspect),
--         plan (to take only certain members of sorted sets; see intake.lua)
-- Result: {"OK", refused settlements, now, wait, held back, suspects waiting, misfit keys, token, alone, ids, records,
--         notes, the time until a schedule is due, superseded ids}. `wait` is 0 if there may be more to claim, else
--         the time until there will be, or -1 if none is known. The fast lane leaves the last item out.
-- Resend: numbered. A repeat gets the jobs of the claim that the first call made.
--#include queue/include/layout
--#include common/call
--#include queue/include/current
--#include common/grace

noteActivity()

--#include queue/include/fast_lane
--#include queue/include/limits
--#include queue/include/settle
--#include queue/include/choose

-- The fast lane needs few commands, so the others are checked only here.
--#permit choose keepLastPlace logClaim reply roomToClaim settle
if plain then
--#permit enterProcessing leaveProcessing takePlain
end

local KEPT_PLACE_POLL = 100

-- `dry` says that no job was left to claim, and `kept` that the only place left is for a suspect.
local function reply(refused, superseded, token, alone, ids, records, dry, kept)
  local _, limit, limitEndsIn = roomToClaim()
  local suspects = limit and 0 or size("ZCARD", K.suspects)
  if kept then limit, limitEndsIn = "KEPT", KEPT_PLACE_POLL end
  -- Under maxActive, a slot that this call has freed and not used is news to those who wait for one.
  if meta.maxActive and not (limit or dry) then wake() end
  finish(dry or limit == "MAX_ACTIVE")

  local wait = limitEndsIn or -1
  if not limit then wait = dry and (sooner(untilNextDue(), untilPlainDue) or -1) or 0 end
  local notes = present[K.notes] and #ids > 0 and redis.call("HMGET", K.notes, unpack(ids)) or {}
  return {
    "OK", refused, now, wait, limit and 1 or 0, suspects, misfits, token, alone, table.concat(ids), records, notes,
    untilNextTick(), superseded,
  }
end

if earlierAnswer then
  local refused, token, alone, superseded = unpack(earlierAnswer)
  local header, open = readClaim(token)
  local ids = splitIds(open)
  if header then setDeadline(token, args.lease) end
  return reply(refused, superseded or {}, token, alone, ids, readRecords(ids), false)
end

local refused, superseded = settle(args.settle)

local room = roomToClaim()
local keeping = room > 0 and room <= args.want and not args.idle and keepLastPlace()
local want = math.min(args.want, keeping and room - 1 or room)
local ids, records, suspect, dry = {}, {}, false, false
if want > 0 then ids, records, suspect, dry = choose(want) end

local token, alone = claimForCaller(ids, suspect and true), suspect and 1 or 0
if #ids > 0 then
  logClaim(#ids)
  if suspect and meta.placeKeptAt then set("placeKeptAt", nil) end
end
remember({refused, token, alone, superseded})
return reply(refused, superseded, token, alone, ids, records, dry, keeping and #ids == want)
