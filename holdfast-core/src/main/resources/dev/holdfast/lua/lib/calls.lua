-- Numbered calls, which make a script safe to send again. A caller has one call in flight, and numbers each new one
-- higher than the last. Its last number and answer are kept.
-- Args:   caller, call (the number), keepFor (how long the caller may still repeat it)
-- Result: {"SUPERSEDED"} for a call that arrives after a later one; nothing is written

local lastCall, earlierAnswer, earlierWasIdle

-- Returns a refusal if a later call has run.
function Calls.checkNumber()
  lastCall = redis.pcall("HGET", K.callers, args.caller)
  if not lastCall then return permit(Calls.forgetLapsedCallers) end
  if type(lastCall) == "table" then return permit("HGET") or Store.checkTypes(1, #KEY_TYPES) or lastCall end
  local _, lastNumber = cmsgpack.unpack_one(lastCall)
  if args.call < lastNumber then return {"SUPERSEDED"} end
  if args.call == lastNumber then earlierAnswer, earlierWasIdle = select(2, cmsgpack.unpack(lastCall)) end
end

-- After checkNumber, returns what this call has remembered if it has already run.
function Calls.remembered()
  return earlierAnswer
end

-- The records of numbered calls carry no TTL, since a volatile eviction policy would then drop them early.
-- Returns whether more may have lapsed. A worker repeats its call through an outage of any length, so its record gets
-- the same grace as its leases.
function Calls.forgetLapsedCallers()
  local limit = 200
  local lapsed = present[K.callerExpiry] and Util.upTo(K.callerExpiry, (Grace.rescueCutoff()), limit) or {}
  if #lapsed > 0 then
    redis.call("HDEL", K.callers, unpack(lapsed))
    redis.call("ZREM", K.callerExpiry, unpack(lapsed))
  end
  return #lapsed == limit
end

function Calls.remember(answer, ...)
  -- Each new caller clears up after old ones, so the records stay bounded even where no worker runs.
  if not lastCall then Calls.forgetLapsedCallers() end
  redis.call("HSET", K.callers, args.caller, cmsgpack.pack(args.call, answer, ...))
  redis.call("ZADD", K.callerExpiry, digits(now + args.keepFor), args.caller)
  return answer
end

-- A call that found nothing to do is remembered too, or a late copy of it might find something. It creates no keys for
-- a source that does not exist.
function Calls.rememberIdle(answer)
  return meta.format and Calls.remember(answer, true) or answer
end

-- Returns the reply, unless this call is new.
function Calls.replay()
  return Calls.checkNumber() or earlierAnswer
end

-- WAIT confirms only what its own connection has written, and a repeat may come on a new one. So the repeat of a call
-- that is waited for writes too, which replicas get after the first call's writes. It deletes first, since a full Redis
-- lets a script go on once it has begun to write.
function Calls.replayDurably()
  local reply = Calls.checkNumber() or earlierAnswer
  if not earlierAnswer or earlierWasIdle then return reply end
  redis.call("HDEL", K.callers, args.caller)
  return Calls.remember(earlierAnswer)
end
