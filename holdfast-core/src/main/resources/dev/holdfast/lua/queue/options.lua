#!lua flags=no-writes
-- Reads the settings in force.
-- Result: {"OK", revision or 0 if the queue does not exist, {name, value, ...}}
--#include queue/include/layout
--#include queue/include/options

return settingsReply(meta.revision or 0)
