#!lua flags=no-writes
-- Checks, at one instant, that a group's counters agree with what is stored.
-- Result: {"OK", problems}
--#include group/include/layout
--#include common/audit
--#include group/include/balance

local dead, listed = size("XLEN", K.quarantine), 0
for _, key in ipairs({K.delayed, K.recovered, K.suspects}) do listed = listed + size("ZCARD", key) end
local expectedDead = number("quarantinedBefore") + number("quarantined") - number("requeued") - number("purged")

expect(info, "The group does not exist. A worker that serves it will make it again.")
expect(settledElsewhere >= 0, "%d entries were taken on, but the states and counters add up to %d.", takenOn, accounted)
expect(meta.format or active + waiting + dead == 0, "The key %s is missing, though entries are held.", K.meta)
expect(not meta.format or dead == expectedDead,
  "The counters say that %d entries are quarantined, but %s holds %d.", expectedDead, K.quarantine, dead)
expect(dead == size("HLEN", K.quarantined), "The keys %s and %s differ in size.", K.quarantine, K.quarantined)
expect(listed >= waiting, "%d entries wait, but only %d have a place in the order.", waiting, listed)
return {"OK", problems}
