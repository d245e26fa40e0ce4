-- Finds abandoned entries and recovers them, a small batch a call.
-- Args: rate

-- XPENDING's own IDLE filter would scan the whole list in one call when nothing matches, so pages are filtered here.
local PAGE, PAUSE_BETWEEN_PAGES, REST_PER_PAGE = 500, 50, 3000
local BATCH = math.max(math.min(100, math.floor(args.rate / 10)), 1)
local MOST_WAITING = 500

local recovered = 0
local function hasRoom()
  return recovered < BATCH and Entries.canReadMore()
end

-- Our own consumers are found directly, so that their entries never wait for a walk of a long list.
local function emptyGoneConsumers()
  local cutoff, graceLeft = Grace.rescueCutoff()
  for _, consumer in ipairs(Util.upTo(K.consumers, cutoff, 20)) do
    for _, stream in ipairs(Pending.streams()) do
      for _, row in ipairs(redis.call("XPENDING", stream, args.group, "-", "+", BATCH + 1, consumer)) do
        if not hasRoom() then return 0 end
        Recover.recover(Pending.refOf(stream, row[1]), consumer, row[4])
        recovered = recovered + 1
      end
      -- This would drop the consumer's pending entries, but it has none left.
      redis.call("XGROUP", "DELCONSUMER", stream, args.group, consumer)
    end
    redis.call("ZREM", K.consumers, consumer)
    redis.call("HDEL", K.holdings, consumer)
  end
  local _, deadline = Util.lowest(K.consumers)
  if not deadline then return nil end
  if deadline <= cutoff then return 0 end
  return deadline <= now and graceLeft or math.max(deadline - now, 250)
end

-- A long list is not walked again at once: the walk rests for a while for each page, or until an entry will be due.
local function rest()
  local pages = Store.number("walkedPages")
  Store.set("walkAt", pages > 0 and Util.sooner(now + pages * REST_PER_PAGE, tonumber(meta.firstAbandonedAt)) or nil)
  Store.set("walkedFor", args.foreignIdle)
  Store.set("walkedPages", nil)
  Store.set("firstAbandonedAt", nil)
end

-- Goes on from the stored cursor, through the stream's pending list and then that of the requeued entries.
local function walk()
  if now < Store.number("walkAt") and args.foreignIdle >= Store.number("walkedFor") then
    return Store.number("walkAt") - now
  end
  if Store.size("ZCARD", K.recovered) >= MOST_WAITING then return PAUSE_BETWEEN_PAGES end
  local stream, after = Pending.locate(meta.cursor or "0-0")
  local rows = present[stream] and redis.call("XPENDING", stream, args.group, "(" .. after, "+", PAGE) or {}
  for _, row in ipairs(rows) do
    if not hasRoom() then return 0 end
    local ref = Pending.refOf(stream, row[1])
    local left = Recover.untilAbandoned(ref, row[2], row[3])
    if left and left <= 0 then
      Recover.recover(ref, row[2], row[4])
      recovered = recovered + 1
    elseif left then
      Store.set("firstAbandonedAt", Util.sooner(now + left, tonumber(meta.firstAbandonedAt)))
    end
    Store.set("cursor", ref)
  end
  if #rows == PAGE then
    Store.count("walkedPages", 1)
    return PAUSE_BETWEEN_PAGES
  end
  local onward = stream == K.stream and Store.size("XLEN", K.requeued) > 0
  Store.set("cursor", onward and "r0-0" or nil)
  if onward then return 0 end
  rest()
end

-- Returns how many entries it recovered, and the time until there is more to do, or nil if none is known.
function Search.recoverBatch()
  local wait = emptyGoneConsumers()
  wait = Util.sooner(wait, walk())
  return recovered, wait
end
