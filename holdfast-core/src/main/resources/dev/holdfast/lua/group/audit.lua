#!lua flags=no-writes
-- Checks a group.
-- Result: {"OK", problems}
--#include group/include/layout
--#include group/include/check

return {"OK", problems}
