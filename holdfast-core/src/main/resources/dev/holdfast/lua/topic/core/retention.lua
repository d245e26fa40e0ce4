-- Trims a stream by its stored rules. XTRIM knows nothing of groups, so the limit that they set is worked out here.

local TRIM_BATCH = 1000
local BEYOND_ALL = "18446744073709551615-18446744073709551615"

-- A worker makes a deleted group again well within this time.
local WAIT_FOR_MISSING_GROUP = 60000

local function isGroupMissing(groups)
  local exists, missing = {}, false
  for _, group in ipairs(groups) do exists["served:" .. group.name] = true end
  for field, servedAt in pairs(meta) do
    if string.sub(field, 1, 7) == "served:" and not exists[field] then
      if now - servedAt < WAIT_FOR_MISSING_GROUP then missing = true else Store.set(field, nil) end
    end
  end
  return missing
end

-- Returns the lowest id that some group has yet to finish.
local function firstUnfinished(groups)
  if isGroupMissing(groups) then return "0-1" end
  local first = BEYOND_ALL
  local function lowerTo(id)
    if id and Entries.idBelow(id, first) then first = id end
  end
  for _, group in ipairs(groups) do
    lowerTo(Entries.lowestPending(K.stream, group.name))
    -- A group that has been rewound has unread entries below its pending ones.
    lowerTo(Entries.firstIdAfter(K.stream, group["last-delivered-id"]))
  end
  return first
end

local function dropOldest(n)
  if n > 0 then redis.call("XTRIM", K.stream, "MAXLEN", redis.call("XLEN", K.stream) - n) end
  return n
end

-- Removes at most `most` entries below an id. Only an approximate XTRIM can be limited, and it takes whole nodes, so an
-- exact one follows for what is left in the first node.
local function trimBelow(id, most)
  if most <= 0 then return 0 end
  local removed = redis.call("XTRIM", K.stream, "MINID", "~", id, "LIMIT", most)
  return removed + dropOldest(#Entries.readRange(K.stream, nil, "(" .. id, most - removed))
end

-- Pending entries are not counted here: their group counts them as deleted when it misses them.
local function dropUnfinished(groups, most)
  local entries = Entries.readRange(K.stream, nil, "+", most)
  for _, group in ipairs(groups) do
    local firstUnread = #entries + 1
    while firstUnread > 1 and Entries.idBelow(group["last-delivered-id"], entries[firstUnread - 1][1]) do
      firstUnread = firstUnread - 1
    end
    Store.count("dropped:" .. group.name, #entries + 1 - firstUnread)
  end
  return dropOldest(#entries)
end

-- Returns whether more may be left to trim.
function Retention.applyRetention()
  if not meta.retention or not present[K.stream] then return false end
  local rules, groups = cjson.decode(meta.retention), Entries.groupsOf(K.stream)
  local unfinished, left = firstUnfinished(groups), TRIM_BATCH
  local function excessOver(length)
    return length and math.min(redis.call("XLEN", K.stream) - length, left) or 0
  end

  if rules.whenDone and #groups > 0 then left = left - trimBelow(unfinished, left) end
  if rules.maxAge then
    local oldest = digits(math.max(now - rules.maxAge, 1)) .. "-0"
    left = left - trimBelow(Entries.idBelow(oldest, unfinished) and oldest or unfinished, left)
  end
  left = left - trimBelow(unfinished, excessOver(Util.sooner(rules.maxLength, rules.hardCap)))
  if excessOver(rules.hardCap) > 0 then left = left - dropUnfinished(groups, excessOver(rules.hardCap)) end
  return left == 0 or not Entries.canReadMore()
end
