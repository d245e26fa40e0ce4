-- The options of a queue. StoredOptions.java describes their values.

local OPTIONS = {"highestFirst", "aging", "from"}

local function optionsInForce()
  local values = {}
  for _, name in ipairs(OPTIONS) do
    if meta[name] then values[#values + 1], values[#values + 2] = name, meta[name] end
  end
  return values
end
