-- A short history of counts, newest first: a sample every 10 seconds for an hour, and before that one for each 5
-- minutes. A sample is the time, the totals completed and failed, the backlog, and the age of its oldest job.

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
function History.recordHistory(measure)
  local newest = redis.pcall("LINDEX", K.history, 0)
  if type(newest) == "table" then return end
  if newest and slotOf(newest, SAMPLE_EVERY) == math.floor(now / SAMPLE_EVERY) then return end
  redis.call("LPUSH", K.history, sampleOf(measure))
  local aged, older = unpack(redis.call("LRANGE", K.history, FINE_SAMPLES, FINE_SAMPLES + 1))
  if older and slotOf(aged, COARSE_EVERY) == slotOf(older, COARSE_EVERY) then redis.call("LREM", K.history, 1, aged) end
  redis.call("LTRIM", K.history, 0, FINE_SAMPLES + COARSE_SAMPLES)
  redis.call("PEXPIRE", K.history, HISTORY_LASTS)
end

-- Returns a script's result: a sample of this instant, and the stored ones that cover `span`.
function History.readHistory(measure, span)
  local refusal = Store.wrongType(K.history, "list")
  if refusal then return refusal end
  local last = math.min(math.ceil(span / SAMPLE_EVERY) + 2, FINE_SAMPLES + COARSE_SAMPLES)
  return {"OK", sampleOf(measure), redis.call("LRANGE", K.history, 0, last)}
end
