#!lua flags=no-writes
-- Reads the history of counts.
-- Args:   span
-- Result: {"OK", a sample of this instant, the stored samples}
--#include group/include/layout
--#include group/include/backlog
--#include common/history

return readHistory(measure, args.span)
