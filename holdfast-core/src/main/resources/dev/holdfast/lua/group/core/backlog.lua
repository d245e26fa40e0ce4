-- Measures what waits for a consumer.

-- Redis' own figure can be missing or wrong after deletions. It is taken only if none lies among the unread entries.
function Backlog.lag()
  local length, info = Store.size("XLEN", K.stream), Group.info()
  if not info then return length, true end
  local lastRead = info["last-delivered-id"]
  local firstUnread = present[K.stream] and Entries.firstIdAfter(K.stream, lastRead)
  if not firstUnread then return 0, true end
  local stream = Util.byName(redis.call("XINFO", "STREAM", K.stream))
  if firstUnread == stream["first-entry"][1] then return length, true end
  if info.lag and info.lag > 0 and Entries.idBelow(stream["max-deleted-entry-id"], stream["first-entry"][1]) then
    return math.min(info.lag, length), true
  end
  local unread, all = Entries.readRange(K.stream, lastRead, "+", 1000)
  return all and #unread or length, all
end

function Backlog.countDelayed(waiting)
  return math.min(redis.call("ZCOUNT", K.delayed, "(" .. digits(now), "+inf"), waiting)
end

-- An id that its producer chose need not be a time, and one from before 2001 is taken not to be.
local function oldestUnreadAge()
  local info = Group.info()
  local id = present[K.stream] and Entries.firstIdAfter(K.stream, info and info["last-delivered-id"] or "0-0")
  local added = id and tonumber(string.match(id, "^%d+")) or now
  return added >= 1e12 and math.max(now - added, 0) or 0
end

-- Returns the figures of a sample. See lib/history.lua.
function Backlog.measure()
  local _, _, waiting = Pending.countPending()
  local backlog = Backlog.lag() + waiting - Backlog.countDelayed(waiting)
  return Store.number("acknowledged"), Store.number("retried") + Store.number("quarantined"), backlog, oldestUnreadAge()
end
