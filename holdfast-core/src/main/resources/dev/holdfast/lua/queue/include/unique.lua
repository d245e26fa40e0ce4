-- Enqueues a job that has a unique key.
--#include queue/include/waiting

-- Returns the id that holds a key, if any, and whether that job has already completed.
local function holderOf(key)
  local holder = redis.call("HGET", K.unique, key)
  if not holder or redis.call("HEXISTS", K.jobs, holder) == 1 then return holder, false end
  if (tonumber(redis.call("ZSCORE", K.held, key)) or 0) > now then return holder, true end
  redis.call("ZREM", K.held, key)
  return false
end

-- Returns nothing if the job was added, or else the outcome and the id of the job that holds the key.
local function enqueueUnique(id, record, note, replace)
  local holder, completed = holderOf(note.unique)
  if holder and (completed or not replace) then return "KEPT", holder end

  local waitsIn = holder and waitingIn(holder)
  if waitsIn then
    local old = readNote(holder)
    if not note.due and waitsIn ~= K.blocked then
      -- A job that was ready keeps its place, and one that was delayed gets that of the id which goes unused.
      note.due, note.turn = old.due, old.turn
      if old.due and old.due > now then note.due, note.turn = now, string.sub(id, 1, 13) end
    end
    redis.call("HSET", K.jobs, holder, record)
    redis.call("HDEL", K.causes, holder)
    rePlace(holder, waitsIn, note)
    return "REPLACED", holder
  end

  add("HSET", K.jobs, id, record)
  add("HSET", K.unique, note.unique, id)
  if not holder then return place(id, note) end

  -- The holder is running with the old payload, so the new one runs after it.
  local running = readNote(holder)
  running.successor = id
  writeNote(holder, running)
  writeNote(id, note)
  add("ZADD", K.blocked, now, id)
end
