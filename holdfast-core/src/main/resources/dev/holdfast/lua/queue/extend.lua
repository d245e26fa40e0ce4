#!lua flags=allow-oom
-- Moves one job into a claim of its own, with a new deadline. State: active -> active.
-- Args:   claim (token), id, lease
-- Result: {"OK", the new token, whether the job has been cancelled}, or {"LEASE_LOST"}
-- Resend: numbered

local early = Store.open() or Calls.replay()
if early then return early end

local owned, _, header = Claims.takeFromClaim(args.claim, args.id)
if #owned == 0 then return {"LEASE_LOST"} end
-- An owner that extends is one that would have done so during an outage, so it gets the grace.
local claim = cjson.decode(header)
claim.renewed = true
local token = Claims.openClaim(claim, args.id, args.lease)
Store.saveMeta()
return Calls.remember({"OK", token, redis.call("SISMEMBER", K.cancelling, args.id)})
