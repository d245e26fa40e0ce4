-- The whole of an exchange in the common case: jobs simply complete, and the next ones come off the `ready` list.
-- Lua builds every function of a script again at each call, and that costs more than these steps do. So a call that
-- needs no other feature ends here, before the rest is built.
--#include common/wake
--#include queue/include/claims
--#include queue/include/ticks

local function isPlainCall()
  if earlierAnswer or args.plain or args.plan or args.results then return false end
  if meta.paused or meta.maxActive or meta.rateLimit or meta.rerank or meta.promotingSince then return false end
  if meta.keepCompleted or meta.keepsResults and present[K.notes] then return false end
  for _, entry in ipairs(args.settle) do
    if entry.verdicts then return false end
  end
  -- These keys have no say in what is claimed, or in what a completion does. Any other may have.
  local others = unusualKeys
  for _, key in ipairs({K.notes, K.causes, K.dead, K.ticks, K.markers, K.revisions}) do
    if present[key] then others = others - 1 end
  end
  return others == 0
end

-- Returns the reply, or nothing, with nothing written, if the call is not for this lane after all.
local function takeFastLane()
  local listed = args.want > 0 and present[K.ready] and redis.call("LRANGE", K.ready, 0, args.want - 1) or {}
  local ids = withinBytes(listed)
  local records = readRecords(ids)
  for i = 1, #ids do
    if not records[i] then return nil end
  end

  local refused = {}
  for _, entry in ipairs(args.settle) do
    local completed = takeSettled(entry, refused)
    if #completed > 0 then forgetJobs(completed) end
    count("completed", #completed)
  end

  if #ids > 0 then redis.call("LTRIM", K.ready, #ids, -1) end
  local token = claimForCaller(ids, false)
  local dry = #ids < args.want and #ids == #listed
  remember({refused, token, 0})
  finish(dry)
  return {"OK", refused, now, dry and -1 or 0, 0, 0, {}, token, 0, table.concat(ids), records, {}, untilNextTick()}
end

local plainReply = isPlainCall() and takeFastLane()
if plainReply then return plainReply end
