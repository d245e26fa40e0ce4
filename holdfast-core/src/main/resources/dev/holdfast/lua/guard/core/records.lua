-- The guards' records in one slot. A record has no TTL, since a volatile eviction policy would then drop it early. The
-- slot's index says when it lapses.
-- Keys:   the index, a sorted set of records' keys by the time at which they lapse; a key that never exists (see
--         KeyLayout.java); then records. A record is "done", or a run's fence, a space and its job's idempotency key.
-- Result: {"WRONG_TYPE", key, actual, expected}; nothing is written

Records.INDEX = KEYS[1]
Records.FIRST_RECORD = 3

function Records.open()
  return Store.wrongType(Records.INDEX, "zset")
end

function Records.keep(key, time)
  redis.call("ZADD", Records.INDEX, digits(now + time), key)
  return time
end

-- Returns the time until a record lapses, or nil if the index does not say. The first release gives the records that
-- it writes a TTL, which outranks the index and is moved there.
function Records.timeLeft(key)
  local ttl = redis.call("PTTL", key)
  if ttl >= 0 then
    redis.call("PERSIST", key)
    return Records.keep(key, ttl)
  end
  local lapsesAt = redis.call("ZSCORE", Records.INDEX, key)
  return lapsesAt and lapsesAt - now or nil
end

function Records.forget(key)
  redis.call("DEL", key)
  redis.call("ZREM", Records.INDEX, key)
end
