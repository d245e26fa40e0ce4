-- Counts the jobs that are in a state.

-- The sorted sets that each hold the jobs of one state. The others are listed in `ready`, or active.
local STATE_SETS = {K.ranked, K.suspects, K.delayed, K.blocked, K.dead}

local function countNotActive()
  local jobs = size("LLEN", K.ready) - size("SCARD", K.tombstones)
  for _, key in ipairs(STATE_SETS) do jobs = jobs + size("ZCARD", key) end
  return jobs
end
