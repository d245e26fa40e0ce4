-- Checks that the counters and the sizes of the keys agree.
--#include common/audit
--#include queue/include/claims
--#include queue/include/states

-- Returns the ids of all claims end to end, or nil if reading them would not be a small step.
local function allActiveIds(most)
  if size("HLEN", K.claims) > 1000 or number("active") > most then return nil end
  local open = redis.call("HVALS", K.claims)
  for i, claim in ipairs(open) do open[i] = select(2, splitClaim(claim)) end
  return table.concat(open)
end

local function checkTotals()
  local stored, claims = size("HLEN", K.jobs), size("HLEN", K.claims)
  expect(meta.format or stored == 0, "The key %s is missing, though %d jobs are stored.", K.meta, stored)
  if mends(number("lost") == 0,
    "%d jobs could not run, because their records had been deleted from %s.", number("lost"), K.jobs) then
    set("lost", nil)
  end
  expect(claims == size("ZCARD", K.leases),
    "There are %d claims, but %d leases in %s.", claims, size("ZCARD", K.leases), K.leases)

  local ids = meta.format and allActiveIds(100000)
  if ids and mends(#ids == number("active") * ID_LENGTH,
    "%d jobs are counted as active, but the claims hold %d.", number("active"), #ids / ID_LENGTH) then
    set("active", #ids / ID_LENGTH)
  end
end

-- It comes last, since a repair may set the counters right only once every stored job is in a state again.
local function checkBalance()
  if not meta.format then return end
  local stored, inStates = size("HLEN", K.jobs), countNotActive() + number("active")
  local missing = number("enqueued") - inStates - number("completed") - number("removed")
  expect(stored == inStates, "%d jobs are stored in %s, but %d are in a state.", stored, K.jobs, inStates)
  if args.repair and stored ~= inStates then return end
  if mends(missing == 0, "%d jobs were enqueued, but the states and counters add up to %d.",
    number("enqueued"), number("enqueued") - missing) then
    count(missing > 0 and "removed" or "enqueued", math.abs(missing))
  end
end
