#!lua flags=allow-oom
-- Ends a job's delay or backoff. State: delayed -> ready. A blocked job stays blocked.
-- Args:   id
-- Result: {"OK"}, or {"NO_CHANGE"} if the job is not waiting for a time
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include queue/include/locate

local key, note = waitingIn(args.id)
if not key or (note.due or 0) <= now then return rememberIdle({"NO_CHANGE"}) end
unseat(args.id, key, note)
note.due, note.turn = now, nil
enter(args.id, note)
count("changed", 1)
finish()
return remember({"OK"})
