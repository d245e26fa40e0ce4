#!lua flags=no-writes
-- Counts a group's entries.
-- Result: {"OK", {name, count, ...}, whether the lag is exact, longest idle time}
--#include group/include/layout
--#include group/include/balance

-- Redis' own figure can be missing or wrong after deletions. It is taken only if none lies among the unread entries.
local function lag()
  local length = size("XLEN", K.stream)
  if not info then return length, true end
  local lastRead = info["last-delivered-id"]
  local firstUnread = present[K.stream] and firstIdAfter(K.stream, lastRead)
  if not firstUnread then return 0, true end
  local stream = byName(redis.call("XINFO", "STREAM", K.stream))
  if firstUnread == stream["first-entry"][1] then return length, true end
  if info.lag and info.lag > 0 and idBelow(stream["max-deleted-entry-id"], stream["first-entry"][1]) then
    return math.min(info.lag, length), true
  end
  local unread, all = readRange(K.stream, lastRead, "+", 1000)
  return all and #unread or length, all
end

local function longestIdle()
  local longest = 0
  for _, row in ipairs(info and redis.call("XPENDING", K.stream, args.group, "-", "+", 1000) or {}) do
    local inBackoff = row[2] == WAITING and redis.call("ZSCORE", K.delayed, row[1])
    if not inBackoff then longest = math.max(longest, row[3]) end
  end
  return longest
end

local unread, exact = lag()
local delayed = math.min(redis.call("ZCOUNT", K.delayed, "(" .. digits(now), "+inf"), waiting)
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
