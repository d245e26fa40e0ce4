#!lua flags=allow-oom
-- Deletes dead jobs. State: dead -> removed.
-- Args:   see include/dead.lua
-- Result: {"OK", jobs deleted, candidates got through}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
if not present[K.dead] then return rememberIdle({"OK", 0, 0}) end
--#include queue/include/dead
--#include queue/include/ending

local ids, seen = takeDead()
endJobs(ids, "removed")
finish()
return remember({"OK", #ids, seen})
