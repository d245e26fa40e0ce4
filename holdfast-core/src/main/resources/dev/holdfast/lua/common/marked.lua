-- Lets a call that adds items record their markers in the same step. See markers/reserve.lua.
-- Args:   marked, if the items have markers: ticket, and the markers
-- Result: {"OVERTAKEN"} unless every marker is still reserved under the ticket; nothing is written

if args.marked then
  for _, holder in ipairs(redis.call("HMGET", K.markers, unpack(args.marked.markers))) do
    if holder ~= args.marked.ticket then return {"OVERTAKEN"} end
  end
end

-- Call once the first `taken` items have been accepted.
local function markAdded(taken)
  if not args.marked or taken == 0 then return end
  local fields = {}
  for i = 1, taken do fields[2 * i - 1], fields[2 * i] = args.marked.markers[i], "" end
  redis.call("HSET", K.markers, unpack(fields))
end
