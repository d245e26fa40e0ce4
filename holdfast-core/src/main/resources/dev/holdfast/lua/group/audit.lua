#!lua flags=no-writes
-- Checks a group.
-- Result: {"OK", problems}

local refusal = Group.open()
if refusal then return refusal end

Checks.checkGroup()
return {"OK", Audit.problems}
