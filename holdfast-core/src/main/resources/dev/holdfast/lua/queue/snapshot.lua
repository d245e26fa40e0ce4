#!lua flags=no-writes
-- Counts the waiting jobs. Every job that comes to wait after this has a later sequence number; see purge.lua.
-- Result: {"OK", ready, delayed and blocked jobs, the last sequence number}
--#include queue/include/layout
--#include queue/include/states

return {"OK", math.max(countNotActive() - size("ZCARD", K.dead), 0), meta.sequence or digits(nowMicros)}
