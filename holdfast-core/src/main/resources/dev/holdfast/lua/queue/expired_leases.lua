#!lua flags=no-writes
-- Counts the leases that have run out and have not been rescued.
-- Result: {"OK", how many, the time since the first of them ran out}

local refusal = Store.open()
if refusal then return refusal end

local expired = redis.call("ZCOUNT", K.leases, "-inf", now)
local _, deadline = Util.lowest(K.leases)
return {"OK", expired, expired > 0 and now - deadline or 0}
