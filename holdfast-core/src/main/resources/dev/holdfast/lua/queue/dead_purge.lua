#!lua flags=allow-oom
-- Deletes dead jobs. State: dead -> removed.
-- Args:   see core/dead.lua
-- Result: {"OK", jobs deleted, candidates got through}
-- Resend: numbered

local early = Store.open() or Calls.replay()
if early then return early end
if not present[K.dead] then return Calls.rememberIdle({"OK", 0, 0}) end

local ids, seen = Dead.takeDead()
Ending.endJobs(ids, "removed")
Wake.finish()
return Calls.remember({"OK", #ids, seen})
