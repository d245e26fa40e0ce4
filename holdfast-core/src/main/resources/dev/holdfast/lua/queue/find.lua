#!lua flags=no-writes
-- Reads one job. Nothing leads from an active job to its claim, so the claims are searched, a page a call.
-- Args:   id, cursor ("0" to start); endedOnly, to be told nothing of a job that is still under way
-- Result: {"OK", now, the job (see describe.lua), its standing if it waits (see standing.lua)}, {"SEARCHING", cursor},
--         {"UNDER_WAY"} or {"UNKNOWN"}
--#include queue/include/layout
--#include queue/include/describe
--#include queue/include/standing

local id = args.id
if not isStored(id) then
  local ended = describeEnded(id)
  return ended and {"OK", now, ended, {}} or {"UNKNOWN"}
end

local state, key, note = stateOf(id)
if args.endedOnly and state ~= "DEAD" then return {"UNDER_WAY"} end
if state ~= "ACTIVE" then return {"OK", now, describeStored(id, state), key and standingOf(id, key, note) or {}} end

local cursor, claims = unpack(redis.call("HSCAN", K.claims, args.cursor, "COUNT", 200))
for i = 1, #claims, 2 do
  local header, open = splitClaim(claims[i + 1])
  if holds(open, id) then return {"OK", now, describeStored(id, state, describeLease(id, claims[i], header)), {}} end
end
return cursor ~= "0" and {"SEARCHING", cursor} or {"OK", now, describeStored(id, state), {}}
