#!lua flags=no-writes
-- Checks a group.
-- Result: {"OK", problems}
--#keys group/keys
local Checks, Group = import("group/core")
local Audit = import("lib")

local refusal = Group.open()
if refusal then return refusal end

Checks.checkGroup()
return {"OK", Audit.problems}
