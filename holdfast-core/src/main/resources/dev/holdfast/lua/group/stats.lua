#!lua flags=no-writes
-- Counts a group's entries.
-- Result: {"OK", {name, count, ...}, whether the lag is exact, longest idle time}
--#include group/include/layout
--#include group/include/backlog
--#include group/include/balance

local function longestIdle()
  local longest = 0
  for _, row in ipairs(info and redis.call("XPENDING", K.stream, args.group, "-", "+", 1000) or {}) do
    local inBackoff = row[2] == WAITING and redis.call("ZSCORE", K.delayed, row[1])
    if not inBackoff then longest = math.max(longest, row[3]) end
  end
  return longest
end

local unread, exact = lag()
local delayed = countDelayed(waiting)
return {"OK", {
  "lag", unread,
  "pending", pending,
  "active", active,
  "ready", waiting - delayed,
  "delayed", delayed,
  "dead", size("XLEN", K.quarantine),
  "delivered", number("delivered"),
  "claimed", number("claimed"),
  "adopted", number("adopted"),
  "requeued", number("requeued"),
  "acknowledged", number("acknowledged"),
  "quarantined", number("quarantined"),
  "deleted", number("deleted"),
  "settledElsewhere", math.max(settledElsewhere, 0),
  "retried", number("retried"),
  "duplicatesSkipped", number("duplicatesSkipped"),
  "dropped", tonumber(redis.call("HGET", K.topic, "dropped:" .. args.group)) or 0,
}, exact and 1 or 0, longestIdle()}
