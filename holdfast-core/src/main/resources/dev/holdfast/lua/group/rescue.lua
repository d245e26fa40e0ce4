#!lua flags=allow-oom
-- Recovers abandoned entries, a small batch a call, removes consumers of ours that are gone, and adds to the history.
-- State:  pending with a consumer that is gone -> waiting or quarantined.
-- Args:   rate (entries a second, for all workers together); see also recover.lua
-- Result: {"OK", entries recovered, the time until another pass has work or -1,
--          the group's total of entries deleted while pending, whether topic/trim.lua may have work}
-- Resend: safe. A recovered entry is no longer abandoned.
--#include group/include/layout
--#include group/include/current
--#include common/callers
--#include common/history
--#include group/include/backlog
--#include group/include/search
--#include group/include/resume

local function untilRateAllows()
  return math.max(math.ceil((number("recoverAtMicros") - nowMicros) / 1000), 0)
end

noteActivity()
noteServed()
local wait = 0
if untilRateAllows() == 0 then
  wait = emptyGoneConsumers()
  wait = sooner(wait, walk())
  if recovered > 0 then set("recoverAtMicros", nowMicros + math.floor(recovered * 1000000 / args.rate)) end
  if not meta.cursor then noteResumePoint(info["last-delivered-id"]) end
end
wait = forgetLapsedCallers() and 0 or wait and math.max(wait, untilRateAllows()) or -1

finish()
recordHistory(measure)
local trims = redis.call("HEXISTS", K.topic, "retention") == 1 or #upTo(K.topicCallers, now, 1) > 0
return {"OK", recovered, wait, number("deleted"), trims and 1 or 0}
