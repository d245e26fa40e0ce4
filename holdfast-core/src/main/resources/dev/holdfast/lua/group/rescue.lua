#!lua flags=allow-oom
-- Recovers abandoned entries, a small batch a call, and removes consumers of ours that are gone.
-- State:  pending with a consumer that is gone -> waiting or quarantined.
-- Args:   rate (entries a second, for all workers together); see also recover.lua
-- Result: {"OK", entries recovered, the time until another pass has work or -1,
--          the group's total of entries deleted while pending, whether topic/trim.lua may have work}
-- Resend: safe. A recovered entry is no longer abandoned.
--#include group/include/layout
--#include group/include/current
--#include common/callers
--#include group/include/recover
--#include group/include/resume

-- XPENDING's own IDLE filter would scan the whole list in one call when nothing matches, so pages are filtered here.
local PAGE, PAUSE_BETWEEN_PAGES = 500, 50
local BATCH = math.max(math.min(100, math.floor(args.rate / 10)), 1)
local MOST_WAITING = 500

local recovered = 0
local function hasRoom()
  return recovered < BATCH and bytesRead < CALL_BYTES
end

-- Our own consumers are found directly, so that their entries never wait for a walk of a long list.
local function emptyGoneConsumers()
  local cutoff, graceLeft = rescueCutoff()
  for _, consumer in ipairs(upTo(K.consumers, cutoff, 20)) do
    for _, stream in ipairs(streams()) do
      for _, row in ipairs(redis.call("XPENDING", stream, args.group, "-", "+", BATCH + 1, consumer)) do
        if not hasRoom() then return 0 end
        recover(refOf(stream, row[1]), consumer, row[4])
        recovered = recovered + 1
      end
      -- This would drop the consumer's pending entries, but it has none left.
      redis.call("XGROUP", "DELCONSUMER", stream, args.group, consumer)
    end
    redis.call("ZREM", K.consumers, consumer)
  end
  local _, deadline = lowest(K.consumers)
  if not deadline then return nil end
  if deadline <= cutoff then return 0 end
  return deadline <= now and graceLeft or math.max(deadline - now, 250)
end

-- Goes on from the stored cursor, through the stream's pending list and then that of the requeued entries.
local function walk()
  if size("ZCARD", K.recovered) >= MOST_WAITING then return PAUSE_BETWEEN_PAGES end
  local stream, after = locate(meta.cursor or "0-0")
  local rows = present[stream] and redis.call("XPENDING", stream, args.group, "(" .. after, "+", PAGE) or {}
  for _, row in ipairs(rows) do
    if not hasRoom() then return 0 end
    local ref = refOf(stream, row[1])
    if isAbandoned(ref, row[2], row[3]) then
      recover(ref, row[2], row[4])
      recovered = recovered + 1
    end
    set("cursor", ref)
  end
  if #rows == PAGE then return PAUSE_BETWEEN_PAGES end
  local onward = stream == K.stream and size("XLEN", K.requeued) > 0
  set("cursor", onward and "r0-0" or nil)
  return onward and 0 or nil
end

local function untilRateAllows()
  return math.max(math.ceil((number("recoverAtMicros") - nowMicros) / 1000), 0)
end

noteActivity()
local wait = 0
if untilRateAllows() == 0 then
  wait = emptyGoneConsumers()
  wait = sooner(wait, walk())
  if recovered > 0 then set("recoverAtMicros", nowMicros + math.floor(recovered * 1000000 / args.rate)) end
  if not meta.cursor then noteResumePoint(info["last-delivered-id"]) end
end
wait = forgetLapsedCallers() and 0 or wait and math.max(wait, untilRateAllows()) or -1

finish()
local trims = redis.call("HEXISTS", K.topic, "retention") == 1 or #upTo(K.topicCallers, now, 1) > 0
return {"OK", recovered, wait, number("deleted"), trims and 1 or 0}
