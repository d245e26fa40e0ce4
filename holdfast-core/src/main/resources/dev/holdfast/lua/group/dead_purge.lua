#!lua flags=allow-oom
-- Deletes quarantined entries. State: quarantined -> gone.
-- Args:   see core/dead.lua
-- Result: {"OK", entries deleted, candidates got through}
-- Resend: numbered

local early = Group.open() or Calls.replay()
if early then return early end
if not present[K.quarantine] then return Calls.rememberIdle({"OK", 0, 0}) end

local entries, seen = Dead.takeDead()
Store.count("purged", #entries)
Store.saveMeta()
return Calls.remember({"OK", #entries, seen})
