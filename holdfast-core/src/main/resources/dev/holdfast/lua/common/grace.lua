-- Lets owners renew before anyone rescues after an outage. A worker that has just started never saw the outage, so the
-- evidence is kept here: workers call in more often than GAP, and a longer silence may mean that Redis was away.

local GAP, GRACE = 2000, 3000

local function noteActivity()
  if meta.activeAt and now - number("activeAt") > GAP then
    set("earlierGapAt", number("gapAt"))
    set("gapAt", now)
  end
  set("activeAt", now)
end

-- Returns the latest deadline that may be rescued now, and the time left of the grace if it is running. A lease that
-- had run out before the previous gap has had its grace; without that rule, a rare caller would never rescue.
local function rescueCutoff()
  local graceLeft = number("gapAt") + GRACE - now
  if graceLeft > 0 then return number("earlierGapAt"), graceLeft end
  return now
end
