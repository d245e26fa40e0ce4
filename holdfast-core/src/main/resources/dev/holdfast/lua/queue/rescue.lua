#!lua flags=allow-oom
-- Takes back the jobs whose lease ran out, clears away lapsed records, and adds to the history.
-- State:  active -> ready, dead or removed; expired and surplus dead jobs -> removed.
-- Result: {"OK", jobs rescued, the time until another pass has work, or -1 if none is known, the same for a tick}
-- Resend: safe. A claim can be rescued only once.
--#include queue/include/layout
--#include queue/include/current
--#include common/callers
--#include common/grace
--#include common/history
--#include queue/include/backlog
--#include queue/include/claims
--#include queue/include/mirror
--#include queue/include/ticks
--#include queue/include/upkeep

local BATCH = 200

local function rescue(token, claim, ids)
  dropClaim(token)
  count("active", -#ids)
  count("rescued", #ids)
  leaveProcessing(ids)
  for _, id in ipairs(ids) do
    local note = readNote(id)
    note.progress, note.progressMessage = nil, nil
    if isCancelling(id) then
      endJobs({id}, "cancelled")
    elseif hasSuccessor(id, note) then
      endJobs({id}, "superseded")
    elseif noteCrash(note, claim.alone) then
      bury(id, note, CRASH_CAUSE)
    else
      note.entered = turnOfThisCall()
      place(id, note)
    end
  end
  if meta.maxActive then wake() end
end

-- Returns how many jobs it rescued, and when to come back.
local function rescueExpired()
  local cutoff, graceLeft = rescueCutoff()
  local leases = redis.call("ZRANGE", K.leases, "-inf", now, "BYSCORE", "LIMIT", 0, BATCH, "WITHSCORES")
  local rescued, spared = 0, false
  for i = 1, #leases, 2 do
    local header, open = readClaim(leases[i])
    local claim, ids = header and cjson.decode(header) or {}, splitIds(open)
    -- The grace is for owners that would have renewed.
    if claim.renewed and tonumber(leases[i + 1]) > cutoff then
      spared = true
    else
      rescue(leases[i], claim, ids)
      rescued = rescued + #ids
      -- Leaving the processing list reads payloads, and one claim may hold a call's worth of them.
      if rescued >= BATCH or processing then return rescued, 0 end
    end
  end
  if spared then return rescued, graceLeft end
  local _, deadline = lowest(K.leases)
  return rescued, deadline and math.max(deadline - now, 0)
end

-- Returns whether more may have lapsed.
local function freeHeldKeys()
  local lapsed = present[K.held] and upTo(K.held, now, BATCH) or {}
  if #lapsed > 0 then
    redis.call("ZREM", K.held, unpack(lapsed))
    redis.call("HDEL", K.unique, unpack(lapsed))
  end
  return #lapsed == BATCH
end

noteActivity()
local rescued, wait = rescueExpired()
for _, clear in ipairs({forgetLapsedCallers, freeHeldKeys, dropExpired, trimKept}) do
  if clear() then wait = 0 end
end
finish()
recordHistory(measure)
return {"OK", rescued, wait or -1, untilNextTick()}
