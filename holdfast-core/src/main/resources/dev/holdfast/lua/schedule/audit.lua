#!lua flags=no-writes
-- Checks that every schedule has all its parts.
-- Result: {"OK", problems}
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local entries, templates, ticks = Store.size("HLEN", K.schedules), Store.size("HLEN", K.templates),
  Store.size("ZCARD", K.ticks)
if entries == templates and entries == ticks then return {"OK", {}} end
local problem = "'%s' has %d schedules, but %d templates and %d next ticks. Put the schedules again."
return {"OK", {string.format(problem, K.schedules, entries, templates, ticks)}}
