#!lua flags=no-writes
-- Checks that every schedule has all its parts.
-- Result: {"OK", problems}
--#include schedule/include/layout

local entries, templates, ticks = size("HLEN", K.schedules), size("HLEN", K.templates), size("ZCARD", K.ticks)
if entries == templates and entries == ticks then return {"OK", {}} end
local problem = "'%s' has %d schedules, but %d templates and %d next ticks. Put the schedules again."
return {"OK", {string.format(problem, K.schedules, entries, templates, ticks)}}
