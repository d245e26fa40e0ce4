#!lua flags=allow-oom
-- Deletes quarantined entries. State: quarantined -> gone.
-- Args:   see include/dead.lua
-- Result: {"OK", entries deleted, candidates got through}
-- Resend: numbered
--#include group/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
if not present[K.quarantine] then return rememberIdle({"OK", 0, 0}) end
--#include group/include/dead

local entries, seen = takeDead()
count("purged", #entries)
saveMeta()
return remember({"OK", #entries, seen})
