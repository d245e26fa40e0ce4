-- Takes jobs out of the dead letters, which leaves them in no state.
-- Args: ids, or upTo: the score of the newest dead letter to take
--#include queue/include/jobs

-- Returns the ids taken, and how many candidates this call got through.
local function takeDead()
  local candidates, taken = withinBytes(args.ids or upTo(K.dead, args.upTo, 500)), {}
  for _, id in ipairs(candidates) do
    if redis.call("ZREM", K.dead, id) == 1 then taken[#taken + 1] = id end
  end
  return taken, #candidates
end
