-- Measures what waits for a consumer.
--#include queue/include/jobs
--#include queue/include/plain

-- Also returns how many of them are delayed jobs that have fallen due.
local function countReady()
  local due = redis.call("ZCOUNT", K.delayed, "-inf", now)
  local listed = math.max(size("LLEN", K.ready) - size("SCARD", K.tombstones), 0)
  return listed + size("ZCARD", K.ranked) + size("ZCARD", K.suspects) + due, due
end

local function countUpstream()
  local upstream = 0
  for _, key in ipairs(sources) do
    upstream = upstream + redis.call(plain.type == "list" and "LLEN" or "ZCARD", key)
  end
  if processing and plain.adoptAfter then
    -- What others have left in the processing list is yet to be adopted.
    upstream = upstream + math.max(redis.call("LLEN", processing) - (present[K.mirrored] and number("active") or 0), 0)
  end
  return upstream
end

local function oldestListed()
  for _, id in ipairs(redis.call("LRANGE", K.ready, 0, present[K.tombstones] and 999 or 0)) do
    if redis.call("SISMEMBER", K.tombstones, id) == 0 then return dueTime(id, {}) end
  end
end

local function oldestReadyAge()
  local oldest = sooner(now, oldestListed())
  for _, key in ipairs({K.ages, K.suspects, K.delayed}) do
    oldest = sooner(oldest, (select(2, lowest(key))))
  end
  return now - oldest
end

-- Returns the figures of a sample. See common/history.lua.
local function measure()
  return number("completed"), number("retried") + number("died"), countReady() + countUpstream(), oldestReadyAge()
end
