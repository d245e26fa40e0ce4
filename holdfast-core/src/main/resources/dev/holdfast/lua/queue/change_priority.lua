#!lua flags=allow-oom
-- Changes the priority of a waiting job, which stays in its state.
-- Args:   id, priority
-- Result: {"OK"}, or {"NO_CHANGE"} if the job is not waiting
-- Resend: numbered

local early = Store.open() or Calls.replayDurably()
if early then return early end

local key, note = Locate.waitingIn(args.id)
if not key then return Calls.rememberIdle({"NO_CHANGE"}) end
Locate.removeWaiting(args.id, key, note)
note.priority = args.priority
Waiting.enter(args.id, note)
Store.count("changed", 1)
Wake.finish()
return Calls.remember({"OK"})
