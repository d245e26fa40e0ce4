-- Takes unique keys.
--#include queue/include/upkeep

-- Returns the id that holds a unique key, if any, and whether that job has already completed.
local function holderOf(uniqueKey)
  local holder = redis.call("HGET", K.unique, uniqueKey)
  if not holder then return false end
  if isStored(holder) then
    -- A new job must not give way to one that will never run.
    local key, note
    if present[K.expiring] then key, note = waitingIn(holder) end
    if not (key and note.expires and note.expires <= now) then return holder, false end
    unseat(holder, key, note)
    endJobs({holder}, "expired")
    return holderOf(uniqueKey)
  end
  if (tonumber(redis.call("ZSCORE", K.held, uniqueKey)) or 0) > now then return holder, true end
  redis.call("ZREM", K.held, uniqueKey)
  return false
end

-- Gives a job its unique key. If that has a holder, the job is its successor, and is blocked until the holder ends.
local function takeUniqueKey(id, note, holder)
  if holder then
    local earlier = readNote(holder)
    earlier.successor, note.behind = id, holder
    writeNote(holder, earlier)
  end
  add("HSET", K.unique, note.unique, id)
end
