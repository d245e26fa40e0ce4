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

-- Equal ranks sort by member. A job that has come off a delay or a retry has a `turn`, which goes in front of its id
-- and puts it behind those that were waiting by then. Otherwise jobs that keep being put off could shut others out.
local function rankedMember(id, note)
  return note.turn and note.turn .. id or id
end

local function idOfRanked(member)
  return #member == ID_LENGTH and member or string.sub(member, -ID_LENGTH)
end

local function makeReady(id, note)
  if note.suspect then
    add("ZADD", K.suspects, dueTime(id, note), id)
  else
    add("ZADD", K.ranked, rank(id, note), rankedMember(id, note))
    add("ZADD", K.ages, dueTime(id, note), id)
  end
end

-- The jobs that come back in one call share a turn, and so keep their order of arrival.
local callsTurn
local function turnOfThisCall()
  callsTurn = callsTurn or reserve(1)
  return callsTurn
end

-- Stores the note of a job that is in no state, and makes the job ready or delayed.
local function place(id, note)
  if note.due and not note.turn then
    note.turn = string.format("%013x", note.due > now and note.due * 1000 or turnOfThisCall())
  end
  if note.priority and not meta.prioritised then set("prioritised", 1) end
  writeNote(id, note)
  if note.due and note.due > now then
    delayUntil(note.due, id)
  else
    makeReady(id, note)
    wake()
  end
end

local function isIn(key, id)
  return present[key] and redis.call("ZSCORE", key, key == K.ranked and rankedMember(id, readNote(id)) or id) ~= false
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
  elseif key == K.ranked then
    redis.call("ZREM", K.ranked, rankedMember(id, readNote(id)))
    redis.call("ZREM", K.ages, id)
  else
    redis.call("ZREM", key, id)
  end
  place(id, note)
end
