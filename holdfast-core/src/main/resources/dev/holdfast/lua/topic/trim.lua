#!lua flags=allow-oom
-- Trims by the retention rules, and clears away lapsed records.
-- Result: {"OK", whether more may be left}
-- Resend: safe

local refusal = Store.open()
if refusal then return refusal end

local moreEntries, moreCallers = Retention.applyRetention(), Calls.forgetLapsedCallers()
Store.saveMeta()
return {"OK", (moreEntries or moreCallers) and 1 or 0}
