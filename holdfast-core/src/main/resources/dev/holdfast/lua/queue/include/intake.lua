-- Takes items from the plain keys and records them as jobs, in the same step.
--#include queue/include/jobs
--#include queue/include/mirror

-- The time until a member of a sorted set falls due, once a look at the keys has found one that is not.
local untilPlainDue

-- Each of the two readers returns a function that takes the next item, and gives it with its key and its score.
local function listReader()
  local key = sources[1]
  return function()
    if not processing then return redis.call(plain.popFrom == "LEFT" and "LPOP" or "RPOP", key), key end
    local item = redis.call("LMOVE", key, processing, plain.popFrom, "LEFT")
    if item then countMirrored(item, 1) end
    return item, key
  end
end

-- Returns the rank of the member that a key would give next, lower being better, or false if it has none to give.
local function headRank(key)
  local at = plain.highestFirst and -1 or 0
  local score = tonumber(redis.call("ZRANGE", key, at, at, "WITHSCORES")[2])
  if not score then return false end
  local wait = plain.dueNanos and (score * plain.dueNanos / 1000 - nowMicros) / 1000 or 0
  if wait > 0 then
    untilPlainDue = sooner(untilPlainDue, math.ceil(math.min(wait, 60000)))
    return false
  end
  return plain.highestFirst and -score or score
end

local function pick(ranks)
  local start, best = plain.pick == "ROTATE" and number("turn") or 0, nil
  for step = 0, #sources - 1 do
    local i = (start + step) % #sources + 1
    if ranks[i] == nil then ranks[i] = headRank(sources[i]) end
    if ranks[i] and (not best or ranks[i] < ranks[best]) then best = i end
    if best and plain.pick ~= "BEST" then break end
  end
  if best and plain.pick == "ROTATE" then set("turn", best) end
  return best
end

local function sortedSetReader()
  local ranks = {}
  return function()
    local i = pick(ranks)
    if not i then return false end
    ranks[i] = nil
    local member = redis.call("ZMPOP", 1, sources[i], plain.highestFirst and "MAX" or "MIN")[2][1]
    return member[1], sources[i], member[2]
  end
end

local function storeItem(item, source, score)
  local id, record = jobId(reserve(1)), plainRecord(item, source, score)
  noteLargest(#record)
  add("HSET", K.jobs, id, record)
  count("enqueued", 1)
  return id, {itemAt = processing and #record - #item + 1}
end

-- Appends new jobs to `ids` until it holds `want`. Returns whether the keys ran dry.
local function takePlain(ids, want, bytes)
  if #sources == 0 then return true end
  local nextItem = plain.type == "list" and listReader() or sortedSetReader()
  while #ids < want and bytes < CALL_BYTES do
    local item, source, score = nextItem()
    if not item then return true end
    local id, note = storeItem(item, source, score)
    if note.itemAt then writeNote(id, note) end
    ids[#ids + 1], bytes = id, bytes + #item
  end
  return false
end
