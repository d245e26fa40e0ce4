-- Numbered calls, which make a script safe to send again. A caller has one call in flight, and numbers each new one
-- higher than the last. Its last number and answer are kept.
-- Args:   caller, call (the number), keepFor (how long the caller may still repeat it)
-- Result: {"SUPERSEDED"} for a call that arrives after a later one; nothing is written
-- Gives:  earlierAnswer, if this call has already run
--#include common/callers

local earlierAnswer, earlierWasIdle
local lastCall = present[K.callers] and redis.call("HGET", K.callers, args.caller)
if lastCall then
  local lastNumber, lastAnswer, idle = cmsgpack.unpack(lastCall)
  if args.call < lastNumber then return {"SUPERSEDED"} end
  if args.call == lastNumber then earlierAnswer, earlierWasIdle = lastAnswer, idle end
end

local function remember(answer, ...)
  -- Each new caller clears up after old ones, so the records stay bounded even where no worker runs.
  if not lastCall then forgetLapsedCallers() end
  redis.call("HSET", K.callers, args.caller, cmsgpack.pack(args.call, answer, ...))
  redis.call("ZADD", K.callerExpiry, now + args.keepFor, args.caller)
  return answer
end

-- A call that found nothing to do is remembered too, or a late copy of it might find something. It creates no keys for
-- a source that does not exist.
local function rememberIdle(answer)
  return meta.format and remember(answer, true) or answer
end

-- WAIT confirms only what its own connection has written, and a repeat may come on a new one. So the repeat of a call
-- that is waited for writes too, which replicas get after the first call's writes. It deletes first, since a full Redis
-- lets a script go on once it has begun to write.
local function answerAgain()
  if earlierWasIdle then return earlierAnswer end
  redis.call("HDEL", K.callers, args.caller)
  return remember(earlierAnswer)
end
