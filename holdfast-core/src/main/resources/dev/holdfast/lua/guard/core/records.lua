-- The guards' records in one slot. A record has no TTL, since a volatile eviction policy would then drop it early. The
-- slot's index says when it lapses.
-- Keys:   the index, a sorted set of records' keys by the time at which they lapse; a key that never exists (see
--         lib/store.lua); then records. A record is "done", or a run's fence, a space and its job's idempotency key.
-- Result: {"WRONG_TYPE", key, actual, expected}; nothing is written
local Store, Util = import("lib")

local INDEX, FIRST_RECORD = KEYS[1], 3

local function open()
  return Store.wrongType(INDEX, "zset")
end

local function keep(key, time)
  redis.call("ZADD", INDEX, Util.digits(now + time), key)
  return time
end

-- Returns the time until a record lapses, or nil if the index does not say. The first release gives the records that
-- it writes a TTL, which outranks the index and is moved there.
local function timeLeft(key)
  local ttl = redis.call("PTTL", key)
  if ttl >= 0 then
    redis.call("PERSIST", key)
    return keep(key, ttl)
  end
  local lapsesAt = redis.call("ZSCORE", INDEX, key)
  return lapsesAt and lapsesAt - now or nil
end

local function forget(key)
  redis.call("DEL", key)
  redis.call("ZREM", INDEX, key)
end

return {FIRST_RECORD = FIRST_RECORD, INDEX = INDEX, open = open, keep = keep, timeLeft = timeLeft, forget = forget}
