-- Wakes idle workers, on a channel named like the `meta` key. The message carries no job, so losing one costs time and
-- never work. Nothing is published while all workers are busy.

local wakeWanted = false

local function wake()
  wakeWanted = true
end

-- Ends a script that writes. `sleeping` says that the caller found too little work and now waits to be woken.
local function finish(sleeping)
  if wakeWanted and meta.sleepers == "1" then
    -- An ACL may deny the channel. The workers' slow poll is the net.
    redis.pcall("SPUBLISH", K.meta, "")
    set("sleepers", "0")
  end
  if sleeping and meta.sleepers ~= "1" then set("sleepers", "1") end
  saveMeta()
end

-- Puts a job off until `due`. Sleepers already know the earliest due time, so only an earlier one wakes them.
local function delayUntil(due, id)
  add("ZADD", K.delayed, due, id)
  if not wakeWanted and redis.call("ZRANK", K.delayed, id) == 0 then wake() end
end

-- Returns the time until the next delayed job is due, or nil if there is none.
local function untilNextDue()
  if not present[K.delayed] then return nil end
  local _, due = lowest(K.delayed)
  return due and math.max(due - now, 0)
end
