#!lua flags=no-writes
-- Reads the settings in force.
-- Result: {"OK", revision or 0 if the queue does not exist, {name, value, ...}}

local refusal = Store.open()
if refusal then return refusal end

return Settings.settingsReply(meta.revision or 0)
