-- The guards' records in one slot. A record has no TTL, since a volatile eviction policy would then drop it early. The
-- slot's index says when it lapses.
-- Keys:   the index, a sorted set of records' keys by the time at which they lapse; a key that never exists (see
--         common/store.lua); then records. A record is "done", or a run's fence, a space and its job's idempotency key.
-- Result: {"WRONG_TYPE", key, actual, expected}; nothing is written
--#include common/base

local INDEX, FIRST_RECORD = KEYS[1], 3

local function wrongType(key, expected)
  local actual = redis.call("TYPE", key).ok
  return actual ~= expected and actual ~= "none" and {"WRONG_TYPE", key, actual, expected}
end

local refusal = wrongType(INDEX, "zset")
if refusal then return refusal end

local function keep(key, time)
  redis.call("ZADD", INDEX, digits(now + time), key)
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
