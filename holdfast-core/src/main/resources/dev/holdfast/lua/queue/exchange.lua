#!lua flags=allow-oom
-- Settles finished jobs and claims new ones, in one round trip.
-- State:  active -> completed, delayed, ready, dead or removed; then delayed -> ready;
--         then ready or upstream -> active.
-- Args:   settle and results (see settle.lua), want (the most jobs to claim), lease, holder, salt,
--         renewed (whether the holder renews its leases), idle (whether it runs nothing, so may take a suspect),
--         plan (to take only certain members of sorted sets; see plain_intake.lua)
-- Result: {"OK", refused settlements, now, wait, held back, suspects waiting, plain keys of the wrong type, token,
--         alone, ids, records, notes, the time until a schedule is due, superseded ids}. `wait` is 0 if there may be
--         more to claim, else the time until there will be, or -1 if none is known.
-- Resend: numbered. A repeat gets the jobs of the claim that the first call made.

local KEPT_PLACE_POLL = 100

-- A call that only completes jobs and takes more from the list needs few commands, and asks for no others.
local function permitTheRest()
  local needed = Points.anyInUse() or present[K.ranked] or present[K.suspects] or meta.rerank or Choose.anyDue()
  for _, entry in ipairs(args.settle) do needed = needed or entry.verdicts end
  return needed and permit(CatchUp, Dead, Expiry, Limits, Merge, OrderKeys, Outcomes, Revisions, Successors, UniqueKeys,
      Verdicts, "SREM", "ZCARD", "ZPOPMIN")
    or present[K.tombstones] and permit(Tombstones, "SREM")
    or (needed or present[K.notes]) and permit(Notes.mayHaveAny)
    or args.plain and permit(PlainIntake, ProcessingList)
end

-- `chosen` is as Choose.choose returns it, and `kept` says that the only place left is for a suspect.
local function reply(refused, superseded, token, alone, chosen, kept)
  local ids, dry, found = chosen.ids, chosen.dry, args.plain and PlainKeys.found
  local _, limit, limitEndsIn
  if Points.isLimited() then _, limit, limitEndsIn = Limits.roomToClaim() end
  local suspects = limit and 0 or Store.size("ZCARD", K.suspects)
  if kept then limit, limitEndsIn = "KEPT", KEPT_PLACE_POLL end
  -- Under maxActive, a slot that this call has freed and not used is news to those who wait for one.
  if meta.maxActive and not (limit or dry) then Wake.wake() end
  Wake.finish(dry or limit == "MAX_ACTIVE")

  local wait = limitEndsIn or -1
  if not limit then wait = dry and (Util.sooner(Util.untilLowest(K.delayed), found and found.untilDue) or -1) or 0 end
  local notes = present[K.notes] and not chosen.noteless and #ids > 0 and redis.call("HMGET", K.notes, unpack(ids))
  return {
    "OK", refused, now, wait, limit and 1 or 0, Points.isLimited() and 1 or 0, suspects,
    found and found.wrongTypeKeys or {}, token, alone,
    table.concat(ids), chosen.records, notes or {}, Util.untilLowest(K.ticks) or -1, superseded,
  }
end

local refusal = Store.open() or Calls.checkNumber() or Store.checkRevision() or permitTheRest()
if refusal then return refusal end
if args.plain then PlainKeys.open() end
Grace.noteActivity()
Claims.correctActiveCount()

if Calls.remembered() then
  local refused, token, alone, superseded = unpack(Calls.remembered())
  local header, open = Claims.readClaim(token)
  local ids = Jobs.splitIds(open)
  if header then Claims.setDeadline(token, args.lease) end
  return reply(refused, superseded or {}, token, alone, {ids = ids, records = Jobs.readRecords(ids)})
end

local refused, superseded = Settle.settle(args.settle)

local want, keeping = Points.limitClaim(args.want)
local chosen = want > 0 and Points.supply(want) or {ids = {}, records = {}}
local token, alone = Claims.claimForCaller(chosen.ids, chosen.suspect), chosen.suspect and 1 or 0
if #chosen.ids > 0 then Points.afterClaim(chosen.ids, chosen.suspect) end

Calls.remember({refused, token, alone, superseded})
return reply(refused, superseded, token, alone, chosen, keeping and #chosen.ids == want)
