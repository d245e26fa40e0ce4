-- Lets a call that adds items record their markers in the same step. See markers/reserve.lua, and lots.lua there.
-- Args:   marked, if the items have markers: lot (its name), and markers (a list)
-- Result: {"OVERTAKEN"} unless these markers are the next that the lot has reserved; nothing is written

local lot, divide
if args.marked then
  lot = redis.call("HGET", K.markers, args.marked.lot) or "\n"
  divide = string.find(lot, "\n", 1, true)
  if string.sub(lot, divide + 1, divide + #args.marked.markers) ~= args.marked.markers then return {"OVERTAKEN"} end
end

-- Call once the first `taken` items have been accepted. It moves the lot's newline past their markers.
local function markAdded(taken)
  if not args.marked or taken == 0 then return end
  local last = divide
  for _ = 1, taken do last = string.find(lot, " ", last + 1, true) end
  local added = string.sub(lot, 1, divide - 1) .. string.sub(lot, divide + 1, last)
  redis.call("HSET", K.markers, args.marked.lot, added .. "\n" .. string.sub(lot, last + 1))
end
