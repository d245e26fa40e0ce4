#!lua flags=allow-oom
-- Acknowledges or fails finished entries and reads more, in one round trip.
-- State:  active -> acknowledged, waiting or quarantined; then waiting or unread -> active.
-- Args:   consumer, lease; the settlements (see settle.lua); want, recovered (how many of those may be recovered ones),
--         suspects (to take only those; see lib/halving.lua)
-- Result: {"OK", refused positions, now, wait, suspects waiting, recovering, last id read by the group, fence,
--          the size of a group of suspects, redelivered (see take.lua), the new entries' ids with spaces between,
--          the payload or the fields of each}
--         `wait` is 0 if there may be more to read, else the time until a retry is due, or -1 if none is known.
-- Resend: numbered. A repeat gets those of the first call's entries that the consumer still owns.

local refusal = Group.open() or Calls.checkNumber() or Group.checkExists()
if refusal then return refusal end

-- Nested tables are what a reply costs, so the usual entry is reduced to its payload.
local function flattenFresh(fresh)
  local ids, bodies = {}, {}
  for i = 1, #fresh do
    local fields = fresh[i][2]
    ids[i], bodies[i] = fresh[i][1], #fields == 2 and fields[1] == "payload" and fields[2] or fields
  end
  return table.concat(ids, " "), bodies
end

local function reply(refused, fence, groupSize, dry, freshIds, bodies)
  Wake.finish(dry)
  local wait = dry and (Util.untilLowest(K.delayed) or -1) or 0
  local fresh = Take.freshEntries()
  local lastRead = fresh[1] and fresh[#fresh][1] or Group.info()["last-delivered-id"]
  return {"OK", refused, now, wait, Store.size("ZCARD", K.suspects), present[K.recovered] and 1 or 0, lastRead, fence,
    groupSize, Take.redelivered, freshIds, bodies}
end

local function deliverAgain(ref, deliveries, recovered)
  local consumer, _, current = Pending.lookUp(ref)
  if consumer == args.consumer and current == deliveries and Pending.assignTo(consumer, ref) then
    local stream, id = Pending.locate(ref)
    Take.redeliver(ref, deliveries, recovered, redis.call("XRANGE", stream, id, id)[1][2])
  end
end

Grace.noteActivity()
redis.call("ZADD", K.consumers, digits(now + args.lease), args.consumer)

local earlierAnswer = Calls.remembered()
if earlierAnswer then
  local refused, fence, groupSize, earlier, freshIds = unpack(earlierAnswer)
  for _, entry in ipairs(earlier) do deliverAgain(unpack(entry)) end
  for id in string.gmatch(freshIds, "%S+") do deliverAgain(id, 1, 0) end
  return reply(refused, fence, groupSize, false, "", {})
end

Holding.loadHolding()
local redelivered = Take.redelivered
local refused, dry = Settle.settle(), false
local groupSize = args.suspects and Suspects.takeSuspects() or 0
if not args.suspects and args.want > 0 then dry = Take.takeEntries() end

local fresh = Take.freshEntries()
local fence, earlier, freshIds, bodies = Store.reserve(1), {}, flattenFresh(fresh)
for i, entry in ipairs(redelivered) do earlier[i] = {entry[1], entry[2], entry[3]} end
Holding.saveHolding(#fresh + #redelivered > 0 and fence)
Calls.remember({refused, fence, groupSize, earlier, freshIds})
return reply(refused, fence, groupSize, dry, freshIds, bodies)
