#!lua flags=allow-oom
-- Gives dead jobs a fresh start. They no longer expire. State: dead -> ready or blocked.
-- Args:   see include/dead.lua
-- Result: {"OK", jobs retried, candidates got through}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
if not present[K.dead] then return rememberIdle({"OK", 0, 0}) end
--#include queue/include/dead
--#include queue/include/blocking

local ids, seen = takeDead()
for _, id in ipairs(ids) do
  local old = readNote(id)
  -- If another job has taken the unique key meanwhile, this one runs without it.
  local unique = old.unique and add("HSETNX", K.unique, old.unique, id) == 1 and old.unique or nil
  redis.call("HDEL", K.causes, id)
  enter(id, {
    priority = old.priority, due = now, unique = unique, hold = old.hold, order = old.order, keep = old.keep,
    itemAt = old.itemAt, tick = old.tick,
  })
end
finish()
return remember({"OK", #ids, seen})
