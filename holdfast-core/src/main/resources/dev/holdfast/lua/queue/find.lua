#!lua flags=no-writes
-- Reads one job. Nothing leads from an active job to its claim, so the claims are searched, a page a call.
-- Args:   id, cursor ("0" to start); endedOnly, to be told nothing of a job that is still under way
-- Result: {"OK", now, the job (see describe.lua), its status if it waits (see wait_status.lua)}, {"SEARCHING", cursor},
--         {"UNDER_WAY"} or {"UNKNOWN"}

local refusal = Store.open()
if refusal then return refusal end
Claims.correctActiveCount()

local id = args.id
if not Locate.isStored(id) then
  local ended = Describe.describeEnded(id)
  return ended and {"OK", now, ended, {}} or {"UNKNOWN"}
end

local state, key, note = Describe.stateOf(id)
if args.endedOnly and state ~= "DEAD" then return {"UNDER_WAY"} end
if state ~= "ACTIVE" then
  return {"OK", now, Describe.describeStored(id, state), key and WaitStatus.waitStatusOf(id, key, note) or {}}
end

local cursor, claims = unpack(redis.call("HSCAN", K.claims, args.cursor, "COUNT", 200))
for i = 1, #claims, 2 do
  local header, open = Claims.splitClaim(claims[i + 1])
  if Claims.find(open, id, 1) then
    return {"OK", now, Describe.describeStored(id, state, Describe.describeLease(id, claims[i], header)), {}}
  end
end
return cursor ~= "0" and {"SEARCHING", cursor} or {"OK", now, Describe.describeStored(id, state), {}}
