#!lua flags=no-writes
-- Reads the history of counts.
-- Args:   span
-- Result: {"OK", a sample of this instant, the stored samples}
--#include queue/include/layout
--#include queue/include/backlog
--#include common/history

return readHistory(measure, args.span)
