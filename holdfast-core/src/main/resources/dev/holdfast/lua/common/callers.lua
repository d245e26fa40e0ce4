-- The records of numbered calls carry no TTL, since a volatile eviction policy would then drop them early.

-- Returns whether more may have lapsed.
local function forgetLapsedCallers()
  local limit = 200
  local lapsed = present[K.callerExpiry] and upTo(K.callerExpiry, now, limit) or {}
  if #lapsed > 0 then
    redis.call("HDEL", K.callers, unpack(lapsed))
    redis.call("ZREM", K.callerExpiry, unpack(lapsed))
  end
  return #lapsed == limit
end
