-- Ends the jobs that are too late, and clears away what has been kept for long enough. Each does one bounded step, and
-- returns whether there may be more.
--#include queue/include/ending
--#include queue/include/locate

local function dropExpired()
  local due = present[K.expiring] and upTo(K.expiring, now, 500)
  if not due or #due == 0 then return false end
  local lapsed, ids = withinBytes(due), {}
  -- A running job is left to run. If it has to wait again, it is watched again.
  redis.call("ZREM", K.expiring, unpack(lapsed))
  for _, id in ipairs(lapsed) do
    local key, note = waitingIn(id)
    if key then
      unseat(id, key, note)
      ids[#ids + 1] = id
    end
  end
  endJobs(ids, "expired")
  return #due == 500 or #lapsed < #due
end

-- Returns the oldest members of a sorted set that a rule of `count` and `age` does not keep.
local function surplus(key, ruleText, scoresPerMilli)
  local rule = cjson.decode(ruleText)
  local tooMany = rule.count and redis.call("ZCARD", key) - rule.count or 0
  local tooOld = rule.age and redis.call("ZCOUNT", key, "-inf", digits((now - rule.age) * scoresPerMilli)) or 0
  local over = math.min(math.max(tooMany, tooOld), 1000)
  return over > 0 and redis.call("ZRANGE", key, 0, over - 1) or {}
end

local function trimDead()
  local over = meta.keepDead and present[K.dead] and withinBytes(surplus(K.dead, meta.keepDead, 1000))
  if not over or #over == 0 then return false end
  redis.call("ZREM", K.dead, unpack(over))
  endJobs(over, "dead")
  return true
end

-- An outcome stays for as long as either of the two keys names it.
local function dropOutcomes(ids, key, otherKey)
  if #ids == 0 then return false end
  ids = leadingWithinBytes(K.outcomes, ids)
  redis.call("ZREM", key, unpack(ids))
  for i, score in ipairs(redis.call("ZMSCORE", otherKey, unpack(ids))) do
    if not score then redis.call("HDEL", K.outcomes, ids[i]) end
  end
  return true
end

local function trimKept()
  local more = trimDead()
  if present[K.completed] then
    local over = surplus(K.completed, meta.keepCompleted or '{"count":0}', 1)
    more = dropOutcomes(over, K.completed, K.outcomeExpiry) or more
  end
  if present[K.outcomeExpiry] then
    more = dropOutcomes(upTo(K.outcomeExpiry, now, 1000), K.outcomeExpiry, K.completed) or more
  end
  return more
end
