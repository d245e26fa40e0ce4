#!lua flags=no-writes
-- Counts the jobs in each state. A delayed job that is due counts as ready.
-- Result: {"OK", {name, count, ...}, age of the oldest ready job, misfit keys}
--#include queue/include/layout
--#include queue/include/jobs
--#include queue/include/plain

local function oldestListed()
  for _, id in ipairs(redis.call("LRANGE", K.ready, 0, present[K.tombstones] and 999 or 0)) do
    if redis.call("SISMEMBER", K.tombstones, id) == 0 then return dueTime(id, {}) end
  end
end

local oldest = sooner(now, oldestListed())
for _, key in ipairs({K.ages, K.suspects, K.delayed}) do
  oldest = sooner(oldest, (select(2, lowest(key))))
end

local upstream = 0
for _, key in ipairs(sources) do
  upstream = upstream + redis.call(plain.type == "list" and "LLEN" or "ZCARD", key)
end
if processing and plain.adoptAfter then
  -- What others have left in the processing list is yet to be adopted.
  upstream = upstream + math.max(redis.call("LLEN", processing) - (present[K.mirrored] and number("active") or 0), 0)
end

local due = redis.call("ZCOUNT", K.delayed, "-inf", now)
local listed = math.max(size("LLEN", K.ready) - size("SCARD", K.tombstones), 0)
return {"OK", {
  "enqueued", number("enqueued"),
  "ready", listed + size("ZCARD", K.ranked) + size("ZCARD", K.suspects) + due,
  "delayed", size("ZCARD", K.delayed) - due,
  "blocked", size("ZCARD", K.blocked),
  "active", present[K.claims] and number("active") or 0,
  "dead", size("ZCARD", K.dead),
  "completed", number("completed"),
  "removed", number("removed"),
  "upstream", upstream,
  "retried", number("retried"),
  "rescued", number("rescued"),
  "cancelled", number("cancelled"),
  "expired", number("expired"),
  "duplicatesSkipped", number("duplicatesSkipped"),
}, now - oldest, misfits}
