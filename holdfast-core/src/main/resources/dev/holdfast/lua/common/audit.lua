-- Gathers the problems that an audit script finds.

local problems = {}

local function expect(ok, ...)
  if not ok then problems[#problems + 1] = string.format(...) end
end
