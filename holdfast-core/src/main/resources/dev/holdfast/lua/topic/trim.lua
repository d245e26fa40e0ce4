#!lua flags=allow-oom
-- Trims by the retention rules, and clears away lapsed records.
-- Result: {"OK", whether more may be left}
-- Resend: safe
--#include topic/include/layout
--#include common/callers
--#include topic/include/retention

local moreEntries, moreCallers = applyRetention(), forgetLapsedCallers()
saveMeta()
return {"OK", (moreEntries or moreCallers) and 1 or 0}
