-- The queue's plain keys. They belong to the user, so one of the wrong type is reported and passed over, and the rest
-- of the queue goes on.
-- Args: plain, if the partition serves any: the rules, and how many `sources` follow its own keys

local plain = args.plain

-- What open has found: the usable `sources`, as a list and as the set `isSource`; the `processing` list, if any; and
-- `wrongTypeKeys`, each {key, actual type, expected type}. `untilDue` is the time until a member of a sorted set falls
-- due, once a look at the keys has found one that is not.
PlainKeys.found = {sources = {}, isSource = {}, wrongTypeKeys = {}}
local found = PlainKeys.found

local function usable(key, expected)
  local refusal = Store.wrongType(key, expected)
  if refusal then table.insert(found.wrongTypeKeys, {unpack(refusal, 2)}) end
  return not refusal
end

-- A script that serves plain keys calls this before it comes to them.
function PlainKeys.open()
  if not plain then return end
  for i = 1, plain.sources do
    local key = KEYS[DECLARED_KEYS + i]
    if usable(key, plain.type) then found.sources[#found.sources + 1], found.isSource[key] = key, true end
  end
  if plain.processing then
    local key = KEYS[DECLARED_KEYS + plain.sources + 1]
    if usable(key, "list") then found.processing = key else found.sources = {} end
  end
end

-- Returns the rank of a sorted set's member, lower being better, and the member. `position` counts from the one that
-- is taken first. Returns false if there is none there, or if it is not yet due.
function PlainKeys.rankAt(key, position)
  local at = plain.highestFirst and -1 - position or position
  local member, score = unpack(redis.call("ZRANGE", key, at, at, "WITHSCORES"))
  if not member then return false end
  score = tonumber(score)
  -- A time in nanoseconds is too large to be exact.
  local wait = plain.dueNanos and (score * (plain.dueNanos / 1000) - nowMicros) / 1000 or 0
  if wait > 0 then
    found.untilDue = Util.sooner(found.untilDue, math.ceil(math.min(wait, 60000)))
    return false
  end
  return plain.highestFirst and 0 - score or score, member
end

-- Returns a job record for an item. JobRecord.java describes the format.
function PlainKeys.plainRecord(item, source, score)
  local scoreField = score and struct.pack(">BI4c0", 6, #score, score) or ""
  return "\1" .. args.salt .. struct.pack(">BI4c0", 5, #source, source) .. scoreField .. "\0" .. item
end

function PlainKeys.countUpstream()
  local upstream = 0
  for _, key in ipairs(found.sources) do
    upstream = upstream + redis.call(plain.type == "list" and "LLEN" or "ZCARD", key)
  end
  if found.processing and plain.adoptAfter then
    -- What others have left in the processing list is yet to be adopted.
    upstream = upstream
      + math.max(redis.call("LLEN", found.processing) - (present[K.mirrored] and Store.number("active") or 0), 0)
  end
  return upstream
end
