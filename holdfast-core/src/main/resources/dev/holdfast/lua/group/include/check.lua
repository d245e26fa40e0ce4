-- Checks, at one instant, that a group's counters agree with what is stored.
--#include common/audit
--#include group/include/balance

local dead, listed = size("XLEN", K.quarantine), 0
for _, key in ipairs({K.delayed, K.recovered, K.suspects}) do listed = listed + size("ZCARD", key) end
local expectedDead = number("quarantinedBefore") + number("quarantined") - number("requeued") - number("purged")

expect(info, "The group does not exist. A worker that serves it will make it again.")
expect(meta.format or active + waiting + dead == 0, "The key %s is missing, though entries are held.", K.meta)
if mends(settledElsewhere >= 0,
  "%d entries were taken on, but the states and counters add up to %d.", takenOn, accounted) then
  count("adopted", -settledElsewhere)
end
if mends(not meta.format or dead == expectedDead,
  "The counters say that %d entries are quarantined, but %s holds %d.", expectedDead, K.quarantine, dead) then
  count(dead > expectedDead and "quarantinedBefore" or "purged", math.abs(dead - expectedDead))
end
local indexed = size("HLEN", K.quarantined)
if dead > 0 then
  expect(dead == indexed, "The keys %s and %s differ in size.", K.quarantine, K.quarantined)
elseif mends(indexed == 0, "The keys %s and %s differ in size.", K.quarantine, K.quarantined) then
  redis.call("UNLINK", K.quarantined)
end
expect(listed >= waiting, "%d entries wait, but only %d have a place in the order.", waiting, listed)
