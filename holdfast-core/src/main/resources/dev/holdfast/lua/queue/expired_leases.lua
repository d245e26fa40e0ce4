#!lua flags=no-writes
-- Counts the leases that have run out and have not been rescued.
-- Result: {"OK", how many, the time since the first of them ran out}
--#include queue/include/layout

local expired = redis.call("ZCOUNT", K.leases, "-inf", now)
local _, deadline = lowest(K.leases)
return {"OK", expired, expired > 0 and now - deadline or 0}
