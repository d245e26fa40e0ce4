-- Where a job waits. Only new jobs with no note enter the `ready` list, so it stays in order of arrival, and a job can
-- be known to be in it without searching.
--#include common/notes
--#include common/wake
--#include queue/include/jobs

-- Lower runs first, and the list ranks as 0. With aging, a step of priority is worth a fixed head start in time, so
-- waiting jobs gain on new ones without ever being touched.
local function rank(id, note)
  local steps = note.priority or 0
  if meta.highestFirst then steps = 0 - steps end
  return meta.aging and dueTime(id, note) + steps * number("aging") or steps
end

local function makeReady(id, note)
  if note.suspect then
    add("ZADD", K.suspects, dueTime(id, note), id)
  else
    add("ZADD", K.ranked, rank(id, note), id)
    add("ZADD", K.ages, dueTime(id, note), id)
  end
end

-- Stores the note of a job that is in no state, and makes the job ready or delayed.
local function place(id, note)
  writeNote(id, note)
  if note.due and note.due > now then
    delayUntil(note.due, id)
  else
    makeReady(id, note)
    wake()
  end
end

local function promoteDue()
  local due = present[K.delayed] and upTo(K.delayed, now, 500) or {}
  if #due == 0 then return end
  redis.call("ZREMRANGEBYRANK", K.delayed, 0, #due - 1)
  for _, id in ipairs(due) do makeReady(id, readNote(id)) end
end

local function isIn(key, id)
  return present[key] and redis.call("ZSCORE", key, id) ~= false
end

-- Returns the key in which a stored job waits, or nil if it is active or dead.
local function waitingIn(id)
  if redis.call("HEXISTS", K.notes, id) == 0 then
    local head = redis.call("LINDEX", K.ready, 0)
    return head and sequenceOf(id) >= sequenceOf(head) and K.ready or nil
  end
  for _, key in ipairs({K.ranked, K.delayed, K.suspects, K.blocked}) do
    if isIn(key, id) then return key end
  end
end

-- Gives a job that waits in `key` a new note, and moves it to where that puts it.
local function rePlace(id, key, note)
  if key == K.blocked then return writeNote(id, note) end
  if key == K.ready then
    -- LREM would scan the backlog.
    add("SADD", K.tombstones, id)
  else
    redis.call("ZREM", key, id)
    if key == K.ranked then redis.call("ZREM", K.ages, id) end
  end
  place(id, note)
end
