#!lua flags=allow-oom
-- Changes the priority of a waiting job, which stays in its state.
-- Args:   id, priority
-- Result: {"OK"}, or {"NO_CHANGE"} if the job is not waiting
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include queue/include/locate

local key, note = waitingIn(args.id)
if not key then return rememberIdle({"NO_CHANGE"}) end
unseat(args.id, key, note)
note.priority = args.priority
enter(args.id, note)
count("changed", 1)
finish()
return remember({"OK"})
