#!lua flags=allow-oom
-- Runs a step of the audit, and mends what it finds where that cannot lose a job.
-- State:  none -> ready, delayed or blocked, for a job that has a record; any -> removed, for one that has none.
-- Args:   as for audit.lua, and repair
-- Result: {"OK", the next cursor or "0" at the end, the problems that were mended}
-- Resend: safe. What has been mended is not found again.
--#include queue/include/layout
--#include queue/include/current
--#include queue/include/check_parts

local cursor = checkPart()
finish()
return {"OK", cursor, problems}
