#!lua flags=no-writes
-- Checks, at one instant, that the counters and the sizes of the keys agree.
-- Result: {"OK", problems}
--#include queue/include/layout
--#include queue/include/claims

local problems = {}
local function expect(ok, ...)
  if not ok then problems[#problems + 1] = string.format(...) end
end

local stored, active, claims = size("HLEN", K.jobs), number("active"), size("HLEN", K.claims)
local inStates = size("LLEN", K.ready) - size("SCARD", K.tombstones) + active
for _, key in ipairs({K.ranked, K.suspects, K.delayed, K.blocked, K.dead}) do
  inStates = inStates + size("ZCARD", key)
end
local accounted = inStates + number("completed") + number("removed")

expect(meta.format or stored == 0, "The key %s is missing, though %d jobs are stored.", K.meta, stored)
expect(not meta.format or accounted == number("enqueued"),
  "%d jobs were enqueued, but the states and counters add up to %d.", number("enqueued"), accounted)
expect(not meta.format or stored == inStates,
  "%d jobs are stored in %s, but %d are in a state.", stored, K.jobs, inStates)
expect(number("lost") == 0,
  "%d jobs could not run, because their records had been deleted from %s.", number("lost"), K.jobs)
expect(claims == size("ZCARD", K.leases),
  "There are %d claims, but %d leases in %s.", claims, size("ZCARD", K.leases), K.leases)
expect(size("ZCARD", K.ranked) == size("ZCARD", K.ages), "The keys %s and %s differ in size.", K.ranked, K.ages)

-- With more than this, the sum would not be a small step. The other totals still cover the counter.
if meta.format and claims <= 1000 and active <= 100000 then
  local open = 0
  for _, token in ipairs(redis.call("HKEYS", K.claims)) do open = open + #select(2, readClaim(token)) / ID_LENGTH end
  expect(open == active, "%d jobs are counted as active, but the claims hold %d.", active, open)
end
return {"OK", problems}
