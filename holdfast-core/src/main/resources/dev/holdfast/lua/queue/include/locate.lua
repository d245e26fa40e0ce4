-- Finds the key in which a job is, without searching, and takes it out.
--#include queue/include/blocking

local function memberIn(key, id, note)
  if key == K.ranked then return rankedMember(id, note) end
  return key == K.blocked and blockedMember(id, note) or id
end

local function isIn(key, id, note)
  return present[key] and redis.call("ZSCORE", key, memberIn(key, id, note)) ~= false
end

local function isStored(id)
  return redis.call("HEXISTS", K.jobs, id) == 1
end

-- Returns the key in which a job waits, and its note. Returns nothing if it is active, dead or gone.
local function waitingIn(id)
  if not isStored(id) then return nil end
  if redis.call("HEXISTS", K.notes, id) == 0 then
    local head = redis.call("LINDEX", K.ready, 0)
    return head and sequenceOf(id) >= sequenceOf(head) and K.ready or nil, {}
  end
  local note = readNote(id)
  for _, key in ipairs({K.ranked, K.delayed, K.suspects, K.blocked}) do
    if isIn(key, id, note) then return key, note end
  end
end

-- Takes a job out of the key in which it waits, which leaves it in no state.
local function unseat(id, key, note)
  -- LREM would scan the backlog.
  if key == K.ready then return add("SADD", K.tombstones, id) end
  if key == K.ranked then return removeRanked(rankedMember(id, note)) end
  redis.call("ZREM", key, memberIn(key, id, note))
end
