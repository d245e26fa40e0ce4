#!lua flags=allow-oom
-- Sets a group's counters to agree with what is stored. It moves no entry.
-- Args:   repair
-- Result: {"OK", the problems that were mended}
-- Resend: safe

local refusal = Group.open()
if refusal then return refusal end

Checks.checkGroup()
Store.saveMeta()
return {"OK", Audit.problems}
