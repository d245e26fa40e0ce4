-- The records of numbered calls carry no TTL, since a volatile eviction policy would then drop them early.
--#include common/grace

-- Returns whether more may have lapsed. A worker repeats its call through an outage of any length, so its record gets
-- the same grace as its leases.
local function forgetLapsedCallers()
  local limit = 200
  local lapsed = present[K.callerExpiry] and upTo(K.callerExpiry, (rescueCutoff()), limit) or {}
  if #lapsed > 0 then
    redis.call("HDEL", K.callers, unpack(lapsed))
    redis.call("ZREM", K.callerExpiry, unpack(lapsed))
  end
  return #lapsed == limit
end
