-- A job that leaves the middle of the `ready` list stays there under a tombstone, until it comes to the head.

local FEW = 16

-- Returns false if no id in the list up to this one has a tombstone. A few tombstones are cheaper to read than each id
-- is to look up.
function Tombstones.mayReach(id)
  local some, last = redis.call("SRANDMEMBER", K.tombstones, digits(FEW)), Jobs.sequenceOf(id)
  if #some == FEW then return true end
  for i = 1, #some do
    if Jobs.sequenceOf(some[i]) <= last then return true end
  end
  return false
end

-- Clears the head of the list of tombstones, and returns what Take.peekListed does.
function Tombstones.clearHead(want)
  if not present[K.ready] then
    -- These outlive the list only if someone deleted it, and would then be taken off the ready count for ever.
    redis.call("UNLINK", K.tombstones)
    return {}, want
  end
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
