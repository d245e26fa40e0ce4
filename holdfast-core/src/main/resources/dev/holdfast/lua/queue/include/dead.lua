-- Takes jobs out of the dead letters, which leaves them in no state.
-- Args: ids, or most (how many); upTo, the score of the newest dead letter to take, which may be left out with ids
--#include queue/include/jobs

-- Returns the ids taken, and how many candidates this call got through.
local function takeDead()
  local candidates, taken = withinBytes(args.ids or upTo(K.dead, args.upTo, args.most)), {}
  for _, id in ipairs(candidates) do
    local diedSince = args.ids and args.upTo and (tonumber(redis.call("ZSCORE", K.dead, id)) or 0) > tonumber(args.upTo)
    if not diedSince and redis.call("ZREM", K.dead, id) == 1 then taken[#taken + 1] = id end
  end
  return taken, #candidates
end
