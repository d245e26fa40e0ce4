#!lua flags=no-writes
-- Reads the options as code and operators have set them. See configure.lua.
-- Result: {"OK", {name, value from code, ...}, {name, override, ...}}

local refusal = Store.open()
if refusal then return refusal end

return {"OK", Settings.valuesUnder("code:"), Settings.valuesUnder("override:")}
