-- What every script starts from: its named arguments, the time, and its limits.

-- ARGV[1] is a JSON object. Only raw bytes, such as payloads, follow it.
local args = cjson.decode(ARGV[1])

local CALL_BYTES = 4 * 1024 * 1024

-- Read once, so that a script sees one instant. Times are in milliseconds unless their name says otherwise. Only the
-- test kit passes a clock.
local time = redis.call("TIME")
local nowMicros = args.testClock and args.testClock * 1000 or time[1] * 1000000 + time[2]
local now = math.floor(nowMicros / 1000)

-- Rounds up, so that nothing falls due early.
local function dueIn(delay)
  return delay > 0 and math.ceil(nowMicros / 1000) + delay or now
end

-- tostring and ".." keep only 14 digits.
local function digits(number)
  return string.format("%d", number)
end

-- Returns the lowest member of a sorted set and its score, or nothing.
local function lowest(key)
  local head = redis.call("ZRANGE", key, 0, 0, "WITHSCORES")
  return head[1], tonumber(head[2])
end

-- Returns the members whose score is at most `score`, lowest first.
local function upTo(key, score, limit)
  return redis.call("ZRANGE", key, "-inf", score, "BYSCORE", "LIMIT", 0, limit)
end

-- Turns a reply of alternating names and values into a table.
local function byName(reply)
  local map = {}
  for i = 1, #reply, 2 do map[reply[i]] = reply[i + 1] end
  return map
end

-- The shorter of two waits, either of which may be nil for "no reason to come back".
local function sooner(a, b)
  return a and b and math.min(a, b) or a or b
end
