-- Takes pending entries from consumers that are gone, and makes them wait for a worker.
-- Args: foreignIdle, maxDeliveries
--#include common/grace
--#include common/wake
--#include group/include/quarantine

local function isListed(ref)
  for _, key in ipairs({K.delayed, K.recovered, K.suspects}) do
    if present[key] and redis.call("ZSCORE", key, ref) then return true end
  end
  return false
end

-- Returns the time until an entry counts as abandoned, which is 0 or less if it does, or nil if it is in good hands.
-- Our consumers renew, and their names end in their lease. Those of other programs do not, so they get longer.
local function untilAbandoned(ref, consumer, idle)
  if consumer == WAITING then return not isListed(ref) and 0 or nil end
  local lease = isOurs(consumer) and tonumber(string.match(consumer, "/(%d+)ms$"))
  if lease then return now - idle + lease <= rescueCutoff() and 0 or nil end
  return args.foreignIdle - idle
end

local function recoverForeign(ref, deliveries)
  count("adopted", 1)
  if deliveries >= args.maxDeliveries then
    local cause = "TooManyDeliveries: it was delivered %d times and never acknowledged."
    return quarantine(ref, {}, deliveries, string.format(cause, deliveries))
  end
  if handTo(WAITING, ref) then lineUp(K.recovered, ref) end
end

local function recoverOurs(ref, deliveries)
  local note = readNote(ref)
  if noteCrash(note, note.alone) then return quarantine(ref, note, deliveries, CRASH_CAUSE) end
  if not handTo(WAITING, ref) then return end
  note.alone = nil
  writeNote(ref, note)
  -- A dead worker's entries go ahead of another program's backlog.
  lineUp(note.suspect and K.suspects or K.recovered, ref, true)
end

local function recover(ref, consumer, deliveries)
  wake()
  -- It was waiting already, and only its place in the order had been deleted.
  if consumer == WAITING then return lineUp(K.recovered, ref) end
  count("claimed", 1)
  if isOurs(consumer) then recoverOurs(ref, deliveries) else recoverForeign(ref, deliveries) end
end
