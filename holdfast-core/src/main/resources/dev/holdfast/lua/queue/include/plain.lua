-- The queue's plain keys. They belong to the user, so one of the wrong type is reported and passed over, and the rest
-- of the queue goes on.
-- Args: plain, if the partition serves any: the rules, and how many `sources` follow its own keys

local plain = args.plain

-- Each is {key, actual type, expected type}.
local misfits = {}

local function usable(key, expected)
  local actual = redis.call("TYPE", key).ok
  if actual == expected or actual == "none" then return true end
  misfits[#misfits + 1] = {key, actual, expected}
  return false
end

local sources, isSource, processing = {}, {}, nil
if plain then
  for i = 1, plain.sources do
    local key = KEYS[#types + i]
    if usable(key, plain.type) then sources[#sources + 1], isSource[key] = key, true end
  end
  if plain.processing then
    processing = KEYS[#types + plain.sources + 1]
    if not usable(processing, "list") then sources, processing = {}, nil end
  end
end

-- The time until a member of a sorted set falls due, once a look at the keys has found one that is not.
local untilPlainDue

-- Returns the rank of a sorted set's member, lower being better, and the member. `position` counts from the one that
-- is taken first. Returns false if there is none there, or if it is not yet due.
local function rankAt(key, position)
  local at = plain.highestFirst and -1 - position or position
  local member, score = unpack(redis.call("ZRANGE", key, at, at, "WITHSCORES"))
  if not member then return false end
  score = tonumber(score)
  local wait = plain.dueNanos and (score * plain.dueNanos / 1000 - nowMicros) / 1000 or 0
  if wait > 0 then
    untilPlainDue = sooner(untilPlainDue, math.ceil(math.min(wait, 60000)))
    return false
  end
  return plain.highestFirst and 0 - score or score, member
end

-- Returns a job record for an item. JobRecord.java describes the format.
local function plainRecord(item, source, score)
  local scoreField = score and struct.pack(">BI4c0", 6, #score, score) or ""
  return "\1" .. args.salt .. struct.pack(">BI4c0", 5, #source, source) .. scoreField .. "\0" .. item
end
