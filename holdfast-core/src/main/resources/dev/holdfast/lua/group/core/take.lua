-- Gives a consumer waiting entries and new ones.

-- Each is {ref, delivery count, whether it was recovered, note, fields}.
Take.redelivered = {}
local fresh = {}

function Take.freshEntries()
  return fresh
end

function Take.room()
  return Entries.canReadMore() and args.want - #Take.redelivered - #fresh or 0
end

function Take.redeliver(ref, deliveries, recovered, fields)
  Entries.countBytes(fields)
  Take.redelivered[#Take.redelivered + 1] = {ref, deliveries, recovered, redis.call("HGET", K.notes, ref), fields}
end

-- With a note, that replaces the stored one.
function Take.takeWaiting(key, ref, note)
  redis.call("ZREM", key, ref)
  local consumer, _, deliveries = Pending.lookUp(ref)
  if consumer ~= Pending.WAITING then
    -- Another client has acknowledged or claimed it meanwhile.
    if not (consumer and Pending.isOurs(consumer)) then redis.call("HDEL", K.notes, ref) end
    return
  end
  local stream, id = Pending.locate(ref)
  local entry = redis.call("XCLAIM", stream, args.group, args.consumer, 0, id)[1]
  if not entry then return Pending.noteDeleted(ref) end
  if stream == K.stream then Holding.noteHeld(1) end
  if note then Notes.writeNote(ref, note) end
  Take.redeliver(ref, deliveries + 1, key == K.recovered and 1 or 0, entry[2])
end

local function takeFrom(key, upToScore, most)
  if not present[key] or most <= 0 then return end
  for _, ref in ipairs(Util.upTo(key, upToScore, most)) do
    if Take.room() > 0 then Take.takeWaiting(key, ref) end
  end
end

-- Returns whether the stream has no more for the group.
local function takeFresh()
  local dry
  fresh, dry = Entries.readEntries(Take.room(), function(count)
    local reply = redis.call("XREADGROUP", "GROUP", args.group, args.consumer, "COUNT", count, "STREAMS", K.stream, ">")
    return reply and reply[1][2] or {}
  end, tonumber(redis.call("HGET", K.topic, "largest")))
  Store.count("delivered", #fresh)
  Holding.noteHeld(#fresh)
  return dry
end

-- Returns whether that was all that the consumer may take. Recovered entries get at most their share of the slots.
-- Waiting entries go before new ones only every other call, so that neither shuts the other out, even of a single slot.
-- Those that were given back go first of all.
function Take.takeEntries()
  local function takeWaitingOnes()
    takeFrom(K.delayed, now, Take.room())
    takeFrom(K.recovered, "+inf", math.min(args.recovered, Take.room()))
  end
  takeFrom(K.delayed, "(0", Take.room())
  local givenBack, waitingFirst = #Take.redelivered, not meta.freshOwed
  if waitingFirst then takeWaitingOnes() end
  local owed = #Take.redelivered > givenBack and 1 or nil
  if owed or meta.freshOwed then Store.set("freshOwed", owed) end
  local dry = takeFresh()
  if not waitingFirst then takeWaitingOnes() end
  return dry and not (args.recovered > 0 and Store.size("ZCARD", K.recovered) > 0)
end
