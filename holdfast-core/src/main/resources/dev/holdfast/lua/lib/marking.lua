-- Lets a call that adds items record their markers in the same step. See markers/reserve.lua.
-- Args:   marked, if the items have markers: lot (the chunk's name), and markers (a list)
-- Result: {"OVERTAKEN"} unless these markers are the next that the chunk has reserved; nothing is written

local chunk, divide

function Marking.checkReserved()
  if not args.marked then return nil end
  chunk = redis.call("HGET", K.markers, args.marked.lot) or "\n"
  divide = string.find(chunk, "\n", 1, true)
  return string.sub(chunk, divide + 1, divide + #args.marked.markers) ~= args.marked.markers and {"OVERTAKEN"}
end

-- Call once the first `taken` items have been accepted. It moves the chunk's newline past their markers.
function Marking.markAdded(taken)
  if not args.marked or taken == 0 then return end
  local last = divide
  for _ = 1, taken do last = string.find(chunk, " ", last + 1, true) end
  local added = string.sub(chunk, 1, divide - 1) .. string.sub(chunk, divide + 1, last)
  redis.call("HSET", K.markers, args.marked.lot, added .. "\n" .. string.sub(chunk, last + 1))
end
