#!lua flags=no-writes
-- Reads the options as code and operators have set them. See configure.lua.
-- Result: {"OK", {name, value from code, ...}, {name, override, ...}}

local refusal = Store.open()
if refusal then return refusal end

local function valuesUnder(prefix)
  local values = {}
  for _, name in ipairs(Settings.OPTIONS) do
    if meta[prefix .. name] then values[#values + 1], values[#values + 2] = name, meta[prefix .. name] end
  end
  return values
end

return {"OK", valuesUnder("code:"), valuesUnder("override:")}
