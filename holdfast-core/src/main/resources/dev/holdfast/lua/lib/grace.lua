-- Lets owners renew before anyone rescues after an outage. A worker that has just started never saw the outage, so the
-- evidence is kept here: workers call in more often than GAP, and a longer silence may mean that Redis was away.

local GAP, GRACE = 2000, 3000

function Grace.noteActivity()
  if meta.activeAt and now - Store.number("activeAt") > GAP then
    Store.set("earlierGapAt", Store.number("gapAt"))
    Store.set("gapAt", now)
  end
  Store.set("activeAt", now)
end

-- Returns the latest deadline that may be rescued now, and the time left of the grace if it is running. A lease that
-- had run out before the previous gap has had its grace; without that rule, a rare caller would never rescue.
function Grace.rescueCutoff()
  local graceLeft = Store.number("gapAt") + GRACE - now
  if graceLeft > 0 then return Store.number("earlierGapAt"), graceLeft end
  return now
end
