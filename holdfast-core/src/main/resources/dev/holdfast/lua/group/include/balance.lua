-- The balance of a group. What other clients take from us cannot be seen happening, so it is what remains.
--#include group/include/pending

local pending, active, waiting = countPending()
local takenOn = number("delivered") + number("adopted") + number("requeued")
local accounted = active + waiting + number("acknowledged") + number("quarantined") + number("deleted")
local settledElsewhere = meta.format and takenOn - accounted or 0
