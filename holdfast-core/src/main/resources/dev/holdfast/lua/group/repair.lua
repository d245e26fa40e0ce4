#!lua flags=allow-oom
-- Sets a group's counters to agree with what is stored. It moves no entry.
-- Args:   repair
-- Result: {"OK", the problems that were mended}
-- Resend: safe
--#include group/include/layout
--#include group/include/check

saveMeta()
return {"OK", problems}
