-- Takes jobs from `ranked` and from the `ready` list, in one order.

-- Merges by rank, and at the list's own rank by arrival. Also returns the set of ids that came from `ranked`.
local function merge(listed, ranked, want)
  local ahead, level = redis.call("ZCOUNT", K.ranked, "-inf", "(0"), redis.call("ZCOUNT", K.ranked, "-inf", 0)
  local ids, isRanked, l, r = {}, {}, 1, 1
  for i = 1, math.min(want, #listed + #ranked) do
    local member = ranked[r]
    if member
      and (not listed[l] or r <= ahead or r <= level and Jobs.sequenceOf(member) < Jobs.sequenceOf(listed[l])) then
      local id = Jobs.idOfMember(member)
      ids[i], isRanked[id], r = id, true, r + 1
    else
      ids[i], l = listed[l], l + 1
    end
  end
  return ids, isRanked
end

-- `listed` and `ranked` are the heads of the two keys.
function Merge.takeRanked(listed, ranked, want)
  if #listed == 0 then
    local idOf = Jobs.idOfMember
    for i = 1, #ranked do ranked[i] = idOf(ranked[i]) end
    local ids = Jobs.withinBytes(ranked)
    Ranking.removeLowestRanked(#ids)
    return ids
  end
  local merged, isRanked = merge(listed, ranked, want)
  local ids, rankedCount = Jobs.withinBytes(merged), 0
  for i = 1, #ids do
    if isRanked[ids[i]] then rankedCount = rankedCount + 1 end
  end
  Take.removeListed(#ids - rankedCount)
  if rankedCount > 0 then Ranking.removeLowestRanked(rankedCount) end
  return ids
end
