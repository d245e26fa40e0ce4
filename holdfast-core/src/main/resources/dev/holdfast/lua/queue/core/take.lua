-- Takes the next ready jobs out of their keys.

-- Returns the head of the list, and how many jobs may be taken without passing one that lies beyond it.
function Take.peekListed(want)
  local head = present[K.ready] and redis.call("LRANGE", K.ready, "0", digits(want - 1)) or {}
  if present[K.tombstones] and (#head == 0 or Tombstones.mayReach(head[#head])) then
    return Tombstones.clearHead(want)
  end
  return head, want
end

function Take.removeListed(howMany)
  if howMany > 0 then redis.call("LTRIM", K.ready, digits(howMany), "-1") end
end

-- Also returns true if all come from the list, and so have no notes.
function Take.takeReady(want)
  local listed, limit = Take.peekListed(want)
  local ranked = present[K.ranked] and limit > 0 and redis.call("ZRANGE", K.ranked, "0", limit - 1)
  if ranked and #ranked > 0 then return Merge.takeRanked(listed, ranked, limit), false end
  local ids = Jobs.withinBytes(listed)
  Take.removeListed(#ids)
  return ids, true
end

function Take.anyReady()
  return (present[K.ready] or present[K.ranked]) and redis.call("EXISTS", K.ready, K.ranked) > 0
end
