-- A short history of counts, newest first: a sample every 10 seconds for an hour, and before that one for each 5
-- minutes. A sample is the time, the totals completed and failed, the backlog, and the age of its oldest job.
-- Keys: the history follows all the others. It is in no layout, so that a claim neither names nor checks it.

local HISTORY = KEYS[#KEYS]
local SAMPLE_EVERY, FINE_SAMPLES = 10000, 360
local COARSE_EVERY, COARSE_SAMPLES = 300000, 288
local HISTORY_LASTS = COARSE_EVERY * COARSE_SAMPLES

local function sampleOf(measure)
  return string.format("%d %d %d %d %d", now, measure())
end

local function slotOf(sample, length)
  return math.floor((tonumber(string.match(sample, "^%d+")) or 0) / length)
end

-- Adds a sample if one is due. A key of the wrong type must not stop a rescue, and is reported when it is read.
local function recordHistory(measure)
  local newest = redis.pcall("LINDEX", HISTORY, 0)
  if type(newest) == "table" then return end
  if newest and slotOf(newest, SAMPLE_EVERY) == math.floor(now / SAMPLE_EVERY) then return end
  redis.call("LPUSH", HISTORY, sampleOf(measure))
  local aged, older = unpack(redis.call("LRANGE", HISTORY, FINE_SAMPLES, FINE_SAMPLES + 1))
  if older and slotOf(aged, COARSE_EVERY) == slotOf(older, COARSE_EVERY) then redis.call("LREM", HISTORY, 1, aged) end
  redis.call("LTRIM", HISTORY, 0, FINE_SAMPLES + COARSE_SAMPLES)
  redis.call("PEXPIRE", HISTORY, HISTORY_LASTS)
end

-- Returns a script's result: a sample of this instant, and the stored ones that cover `span`.
local function readHistory(measure, span)
  local actual = redis.call("TYPE", HISTORY).ok
  if actual ~= "list" and actual ~= "none" then return {"WRONG_TYPE", HISTORY, actual, "list"} end
  local last = math.min(math.ceil(span / SAMPLE_EVERY) + 2, FINE_SAMPLES + COARSE_SAMPLES)
  return {"OK", sampleOf(measure), redis.call("LRANGE", HISTORY, 0, last)}
end
