-- The ends of a job. Each frees the job's unique key and lets its successor run.
--#include queue/include/waiting

local function letGo(id, note, completed)
  if note.successor and redis.call("ZREM", K.blocked, note.successor) == 1 then
    place(note.successor, readNote(note.successor))
  end
  note.successor = nil
  if not note.unique or redis.call("HGET", K.unique, note.unique) ~= id then return end
  if completed and note.hold then
    add("ZADD", K.held, now + note.hold, note.unique)
  else
    redis.call("HDEL", K.unique, note.unique)
  end
end

-- Deletes jobs that are in no state, and counts them as "completed" or "removed".
local function endJobs(ids, counter)
  if #ids == 0 then return end
  if present[K.unique] then
    for _, id in ipairs(ids) do letGo(id, readNote(id), counter == "completed") end
  end
  forgetJobs(ids)
  count(counter, #ids)
end

local function bury(id, note, cause)
  letGo(id, note, false)
  writeNote(id, note)
  add("HSET", K.causes, id, cause)
  -- No two scores are equal, so a score is a cursor.
  add("ZADD", K.dead, digits(reserve(1)), id)
end
