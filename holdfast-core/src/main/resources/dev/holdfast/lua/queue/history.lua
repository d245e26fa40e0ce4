#!lua flags=no-writes
-- Reads the history of counts.
-- Args:   span
-- Result: {"OK", a sample of this instant, the stored samples}

local refusal = Store.open()
if refusal then return refusal end
PlainKeys.open()

return History.readHistory(Backlog.measure, args.span)
