#!lua flags=allow-oom
-- Cancels a job. State: ready, delayed or blocked -> removed. An active job keeps its lease and its keys until its run
-- ends, and its owner is told at the next renewal.
-- Args:   id
-- Result: {"OK"}, or {"NO_CHANGE"} if the job is dead or gone
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include queue/include/upkeep

if not isStored(args.id) or isIn(K.dead, args.id) then return rememberIdle({"NO_CHANGE"}) end
local key, note = waitingIn(args.id)
if key then
  unseat(args.id, key, note)
  endJobs({args.id}, "cancelled")
  trimKept()
else
  redis.call("SADD", K.cancelling, args.id)
end
finish()
return remember({"OK"})
