-- All that a queue's own scripts know of its schedules. Their replies carry it, so consumers need no call to ask.

-- Returns the time until a schedule is due, or -1 if there is none.
local function untilNextTick()
  if not present[K.ticks] then return -1 end
  local _, due = lowest(K.ticks)
  return due and math.max(due - now, 0) or -1
end
