#!lua flags=no-writes
-- Reads the options in force.
-- Result: {"OK", revision or "" if the queue does not exist, {option, value, ...}}
--#include queue/include/layout
--#include queue/include/options

return {"OK", meta.revision or "", optionsInForce()}
