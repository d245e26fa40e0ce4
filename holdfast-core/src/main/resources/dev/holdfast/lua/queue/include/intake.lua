-- Takes items from the plain keys and records them as jobs, in the same step.
--#include queue/include/jobs
--#include queue/include/mirror

-- Each reader returns a function that takes the next item, and gives it with its key and its score.
local function listReader()
  local key = sources[1]
  return function()
    if not processing then return redis.call(plain.popFrom == "LEFT" and "LPOP" or "RPOP", key), key end
    local item = redis.call("LMOVE", key, processing, plain.popFrom, "LEFT")
    if item then countMirrored(item, 1) end
    return item, key
  end
end

local function pick(ranks)
  local start, best = plain.pick == "ROTATE" and number("turn") or 0, nil
  for step = 0, #sources - 1 do
    local i = (start + step) % #sources + 1
    if ranks[i] == nil then ranks[i] = rankAt(sources[i], 0) end
    if ranks[i] and (not best or ranks[i] < ranks[best]) then best = i end
    if best and plain.pick ~= "BEST" then break end
  end
  if best and plain.pick == "ROTATE" then set("turn", best) end
  return best
end

local function popMember(key)
  local member = redis.call("ZMPOP", 1, key, plain.highestFirst and "MAX" or "MIN")[2][1]
  return member[1], key, member[2]
end

local function sortedSetReader()
  local ranks = {}
  return function()
    local i = pick(ranks)
    if not i then return false end
    ranks[i] = nil
    return popMember(sources[i])
  end
end

-- Where sorted sets lie in several slots, the client picks. Its `plan` has the position of each member's key.
local function plannedReader()
  local step = 0
  return function()
    while args.plan and args.plan[step + 1] do
      step = step + 1
      local key = KEYS[#types + args.plan[step]]
      if isSource[key] and rankAt(key, 0) then return popMember(key) end
    end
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
  local nextItem = plain.type == "list" and listReader() or plain.split and plannedReader() or sortedSetReader()
  while #ids < want and bytes < CALL_BYTES do
    local item, source, score = nextItem()
    if not item then return true end
    local id, note = storeItem(item, source, score)
    -- A plan is followed even while jobs are listed, and a newer job with no note would pass for one of them.
    if note.itemAt or args.plan and present[K.ready] then writeNote(id, note) end
    ids[#ids + 1], bytes = id, bytes + #item
  end
  return false
end
