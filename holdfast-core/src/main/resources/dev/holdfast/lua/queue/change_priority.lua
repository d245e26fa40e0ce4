#!lua flags=allow-oom
-- Changes the priority of a waiting job, which stays in its state.
-- Args:   id, priority
-- Result: {"OK"}, or {"NOT_WAITING"}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
--#include queue/include/waiting

local key = redis.call("HEXISTS", K.jobs, args.id) == 1 and waitingIn(args.id)
if not key then return {"NOT_WAITING"} end
local note = readNote(args.id)
note.priority = args.priority
rePlace(args.id, key, note)
finish()
return remember({"OK"})
