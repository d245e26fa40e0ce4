-- Gathers the problems that an audit finds. A repair runs the same checks, and gathers those that it mends.
-- Args: repair, from a script that may write

Audit.problems = {}

-- Checks something that no repair can put right without guessing.
function Audit.expect(ok, ...)
  if not ok and not args.repair then Audit.problems[#Audit.problems + 1] = string.format(...) end
end

-- Checks something that can be put right, and returns whether the caller is to do that now.
function Audit.shouldRepair(ok, ...)
  if ok then return false end
  Audit.problems[#Audit.problems + 1] = string.format(...)
  return args.repair
end
