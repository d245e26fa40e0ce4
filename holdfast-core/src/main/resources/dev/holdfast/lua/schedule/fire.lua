#!lua
-- Makes the jobs of a schedule's ticks and moves its next tick on, in one step. A full Redis refuses it, and the ticks
-- stay due. State: none -> ready, delayed or blocked.
-- Args:   name; version and from, the entry and next tick that the client worked from; ticks, those that are to make a
--         job; next, the tick after them; salt
-- Result: {"OK", jobs added, the time until a schedule is due or -1}
-- Resend: safe. Of all the calls that start from one tick, whoever sends them, only the first does anything.
--#within queue

local refusal = Store.open() or Store.checkRevision()
if refusal then return refusal end

local RETRY_WHEN_FULL = 1000

local entry, due = Schedules.readEntry(args.name), tonumber(redis.call("ZSCORE", K.ticks, args.name))
local isCurrent = entry and entry.version == args.version and entry.next == args.from and due and due <= now
local template = isCurrent and redis.call("HGET", K.templates, args.name)
if not template then return {"OK", 0, Util.untilLowest(K.ticks) or -1} end

local record = string.sub(template, 1, 1) .. args.salt .. string.sub(template, 2 + #args.salt)
Jobs.noteLargest(#record)

-- A delay and an expiry count from the tick, however late its job is made.
local function optionsFor(tick)
  local options = cjson.decode(entry.options)
  options.tick, options.runAt, options.delay = tick, tick + (options.delay or 0), nil
  if options.expiresAfter then options.expiresAfter = options.expiresAfter - math.max(now - options.runAt, 0) end
  return options
end

local function wouldOverlap()
  return entry.overlap == "SKIP" and entry.lastJob and Locate.isStored(entry.lastJob)
    and not Locate.isIn(K.dead, entry.lastJob)
end

local added, bytes = 0, 0
entry.next, entry.firedAt, due = args.next, now, args.next
for _, tick in ipairs(args.ticks) do
  if bytes >= CALL_BYTES then
    entry.next, due = tick, tick
    break
  end
  if not wouldOverlap() then
    local id = Jobs.jobId(Store.reserve(1))
    local outcome, holder = Admit.admit(id, record, optionsFor(tick))
    if outcome == "FULL" then
      entry.next, entry.firedAt, due = tick, nil, now + RETRY_WHEN_FULL
      break
    end
    if outcome ~= "KEPT" then entry.lastRun, entry.lastJob, bytes = tick, holder or id, bytes + #record end
    if not outcome then added = added + 1 end
  end
end

Schedules.writeEntry(args.name, entry, due)
Store.count("enqueued", added)
Wake.finish()
return {"OK", added, Util.untilLowest(K.ticks) or -1}
