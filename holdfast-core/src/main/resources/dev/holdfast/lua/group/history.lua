#!lua flags=no-writes
-- Reads the history of counts.
-- Args:   span
-- Result: {"OK", a sample of this instant, the stored samples}
--#keys group/keys
local Backlog, Group = import("group/core")
local History = import("lib")

local refusal = Group.open()
if refusal then return refusal end

return History.readHistory(Backlog.measure, args.span)
