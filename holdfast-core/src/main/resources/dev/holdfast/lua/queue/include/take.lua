-- Chooses the next ready jobs and takes them out of their keys.
--#include queue/include/waiting

-- Returns the head of the list, and how many jobs may be taken without passing one that lies beyond it.
local function peekListed(want)
  if not present[K.ready] then
    -- These outlive the list only if someone deleted it, and would then be taken off the ready count for ever.
    if present[K.tombstones] then redis.call("UNLINK", K.tombstones) end
    return {}, want
  end
  if not present[K.tombstones] then return redis.call("LRANGE", K.ready, 0, want - 1), want end
  local window = math.max(want, 100)
  local head, live = redis.call("LRANGE", K.ready, 0, window - 1), {}
  for i, moved in ipairs(redis.call("SMISMEMBER", K.tombstones, unpack(head))) do
    if moved == 0 then live[#live + 1] = head[i] end
  end
  if #live < #head then
    redis.call("SREM", K.tombstones, unpack(head))
    redis.call("LTRIM", K.ready, #head, -1)
    for i = #live, 1, -1 do redis.call("LPUSH", K.ready, live[i]) end
  end
  local limit = #head == window and math.min(want, #live) or want
  return {unpack(live, 1, math.min(limit, #live))}, limit
end

-- Merges by rank, and at the list's own rank by arrival. Also returns the set of ids that came from `ranked`.
local function merge(listed, ranked, want)
  local ahead, level = redis.call("ZCOUNT", K.ranked, "-inf", "(0"), redis.call("ZCOUNT", K.ranked, "-inf", 0)
  local ids, isRanked, l, r = {}, {}, 1, 1
  for i = 1, math.min(want, #listed + #ranked) do
    local member = ranked[r]
    if member and (not listed[l] or r <= ahead or r <= level and sequenceOf(member) < sequenceOf(listed[l])) then
      local id = idOfMember(member)
      ids[i], isRanked[id], r = id, true, r + 1
    else
      ids[i], l = listed[l], l + 1
    end
  end
  return ids, isRanked
end

local function remove(listedCount, rankedCount)
  if listedCount > 0 then redis.call("LTRIM", K.ready, listedCount, -1) end
  if rankedCount > 0 then removeLowestRanked(rankedCount) end
end

local function takeReady(want)
  local listed, limit = peekListed(want)
  local ranked = present[K.ranked] and limit > 0 and redis.call("ZRANGE", K.ranked, 0, limit - 1) or {}
  local ids
  if #ranked == 0 then
    ids = withinBytes(listed)
    remove(#ids, 0)
  elseif #listed == 0 then
    for i = 1, #ranked do ranked[i] = idOfMember(ranked[i]) end
    ids = withinBytes(ranked)
    remove(0, #ids)
  else
    local merged, isRanked = merge(listed, ranked, limit)
    local rankedCount = 0
    ids = withinBytes(merged)
    for _, id in ipairs(ids) do
      if isRanked[id] then rankedCount = rankedCount + 1 end
    end
    remove(#ids - rankedCount, rankedCount)
  end
  return ids
end

local function anyReady()
  return redis.call("EXISTS", K.ready, K.ranked) > 0
end
