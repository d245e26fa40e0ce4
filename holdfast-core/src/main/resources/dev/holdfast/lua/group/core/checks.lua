-- Checks, at one instant, that a group's counters agree with what is stored.

-- Returns how many entries the group has taken on, and how many of them it can account for. What other clients take
-- from us cannot be seen happening, so it is what remains, the third result.
function Checks.balance(active, waiting)
  local takenOn = Store.number("delivered") + Store.number("adopted") + Store.number("requeued")
  local accounted = active + waiting + Store.number("acknowledged") + Store.number("quarantined")
    + Store.number("deleted")
  return takenOn, accounted, meta.format and takenOn - accounted or 0
end

function Checks.checkGroup()
  local _, active, waiting = Pending.countPending()
  local takenOn, accounted, settledElsewhere = Checks.balance(active, waiting)
  local dead, listed = Store.size("XLEN", K.quarantine), 0
  for _, key in ipairs({K.delayed, K.recovered, K.suspects}) do listed = listed + Store.size("ZCARD", key) end
  local expectedDead = Store.number("quarantinedBefore")
    + Store.number("quarantined") - Store.number("requeued") - Store.number("purged")

  Audit.expect(Group.info(), "The group does not exist. A worker that serves it will make it again.")
  Audit.expect(meta.format or active + waiting + dead == 0, "The key %s is missing, though entries are held.", K.meta)
  if Audit.shouldRepair(settledElsewhere >= 0,
    "%d entries were taken on, but the states and counters add up to %d.", takenOn, accounted) then
    Store.count("adopted", -settledElsewhere)
  end
  if Audit.shouldRepair(not meta.format or dead == expectedDead,
    "The counters say that %d entries are quarantined, but %s holds %d.", expectedDead, K.quarantine, dead) then
    Store.count(dead > expectedDead and "quarantinedBefore" or "purged", math.abs(dead - expectedDead))
  end
  local indexed = Store.size("HLEN", K.quarantined)
  if dead > 0 then
    Audit.expect(dead == indexed, "The keys %s and %s differ in size.", K.quarantine, K.quarantined)
  elseif Audit.shouldRepair(indexed == 0, "The keys %s and %s differ in size.", K.quarantine, K.quarantined) then
    redis.call("UNLINK", K.quarantined)
  end
  Audit.expect(listed >= waiting, "%d entries wait, but only %d have a place in the order.", waiting, listed)
end
