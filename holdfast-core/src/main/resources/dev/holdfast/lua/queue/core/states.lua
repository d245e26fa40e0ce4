-- Counts the jobs that are in a state.
local Store = import("lib")

-- The sorted sets that each hold the jobs of one state. The others are listed in `ready`, or active.
local STATE_SETS = {K.ranked, K.suspects, K.delayed, K.blocked, K.dead}

local function countNotActive()
  local jobs = Store.size("LLEN", K.ready) - Store.size("SCARD", K.tombstones)
  for _, key in ipairs(STATE_SETS) do jobs = jobs + Store.size("ZCARD", key) end
  return jobs
end

return {STATE_SETS = STATE_SETS, countNotActive = countNotActive}
