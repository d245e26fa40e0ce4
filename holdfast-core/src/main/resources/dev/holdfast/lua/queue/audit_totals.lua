#!lua flags=no-writes
-- Checks, at one instant, that the counters and the sizes of the keys agree.
-- Result: {"OK", problems}
--#include queue/include/layout
--#include common/audit
--#include queue/include/claims
--#include queue/include/states

local stored, active, claims = size("HLEN", K.jobs), number("active"), size("HLEN", K.claims)
local inStates = countNotActive() + active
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
expect(present[K.leaders] or present[K.unique] or not present[K.blocked],
  "%d jobs are blocked, but no job holds a key.", size("ZCARD", K.blocked))

-- With more than this, the sum would not be a small step. The other totals still cover the counter.
if meta.format and claims <= 1000 and active <= 100000 then
  local open = 0
  for _, token in ipairs(redis.call("HKEYS", K.claims)) do open = open + #select(2, readClaim(token)) / ID_LENGTH end
  expect(open == active, "%d jobs are counted as active, but the claims hold %d.", active, open)
end
return {"OK", problems}
