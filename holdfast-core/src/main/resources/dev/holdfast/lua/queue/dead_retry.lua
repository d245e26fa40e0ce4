#!lua flags=allow-oom
-- Gives dead jobs a fresh start. They no longer expire. One that a newer revision has replaced is superseded.
-- State:  dead -> ready, blocked or removed.
-- Args:   see include/dead.lua
-- Result: {"OK", jobs retried or superseded, candidates got through}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
if not present[K.dead] then return rememberIdle({"OK", 0, 0}) end
--#include queue/include/dead
--#include queue/include/outdated
--#include queue/include/unique

local function retry(id)
  local old, holder, completed = readNote(id), false, false
  if old.unique then holder, completed = holderOf(old.unique) end
  if isOutdated(id, old) then return endJobs({id}, "superseded") end
  if old.unique then updateRevisions(id, old) end

  local note = {
    priority = old.priority, due = now, hold = old.hold, order = old.order, keep = old.keep, itemAt = old.itemAt,
    tick = old.tick, entered = turnOfThisCall(),
  }
  -- If a job that does not replace it has taken the unique key meanwhile, this one runs without it.
  if old.unique and (not holder or not completed and isCancelling(holder)) then
    note.unique, note.replace, note.revision = old.unique, old.replace, old.revision
    takeUniqueKey(id, note, holder)
  end
  redis.call("HDEL", K.causes, id)
  enter(id, note)
end

local ids, seen = takeDead()
for _, id in ipairs(ids) do retry(id) end
finish()
return remember({"OK", #ids, seen})
