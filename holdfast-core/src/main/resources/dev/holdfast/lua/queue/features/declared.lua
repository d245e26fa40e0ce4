-- A declared schedule fires only while a process holds a lease on it. Its entry has `declarers`, the end of each
-- process's lease; `declaredUntil`, the latest of those; and `keepFor`, how long it is kept after that.

-- Any one declarer keeps a schedule going, so a large fleet need not be listed in full.
local MOST_DECLARERS = 16

-- However long Redis was away, a declarer that outlived the outage gets this long to renew before the removal.
local TIME_TO_RETURN = 60000

function Declared.hasLapsed(entry)
  return entry.declaredUntil and entry.declaredUntil <= now
end

-- Gives a declarer a lease, or with no `length` takes it away.
function Declared.setLease(entry, declarer, length)
  local leases, count, earliest = {}, 0, nil
  for other, ends in pairs(entry.declarers or {}) do
    if other ~= declarer and ends > now then
      leases[other], count = ends, count + 1
      if not earliest or ends < leases[earliest] then earliest = other end
    end
  end
  if length then
    if count >= MOST_DECLARERS then leases[earliest] = nil end
    leases[declarer] = now + length
  end
  entry.declarers, entry.declaredUntil = leases, now
  for _, ends in pairs(leases) do entry.declaredUntil = math.max(entry.declaredUntil, ends) end
end

-- Stops a lapsed schedule, and leaves its next tick for a declarer that comes back. It is due again when it is to be
-- removed, but not before that tick: a release that knows no declarations fires whatever is due.
function Declared.suspend(name, entry)
  entry.declarers = nil
  Schedules.writeEntry(name, entry, math.max(entry.declaredUntil + entry.keepFor, entry.next, now + TIME_TO_RETURN))
end
