#!lua flags=no-writes
-- Checks one page of one key against the others. Each page is judged at one instant, so a live queue raises no false
-- alarm.
-- Args:   part (the key's name), cursor ("0" to start)
-- Result: {"OK", the next cursor or "0" at the end, problems}
--#include queue/include/layout
--#include queue/include/claims
--#include queue/include/waiting

local PAGE = 200
local key, problems = K[args.part], {}
local function expect(ok, ...)
  if not ok then problems[#problems + 1] = string.format(...) end
end

local function checkStored(id)
  expect(redis.call("HEXISTS", K.jobs, id) == 1, "Job %s is in %s, but has no record.", id, key)
end

local function checkOnlyHere(id)
  checkStored(id)
  for _, other in ipairs({K.ranked, K.suspects, K.delayed, K.blocked, K.dead}) do
    expect(other == key or not isIn(other, id), "Job %s is in both %s and %s.", id, key, other)
  end
end

local function checkNoted(id)
  checkOnlyHere(id)
  expect(redis.call("HEXISTS", K.notes, id) == 1, "Job %s is in %s, but has no note.", id, key)
end

local function checkClaim(token)
  expect(isIn(K.leases, token), "Claim %s has no lease, so its jobs cannot be rescued.", token)
  for _, id in ipairs(splitIds(select(2, readClaim(token)))) do checkOnlyHere(id) end
end

local function checkUnique(uniqueKey, id)
  local unfinished = redis.call("HEXISTS", K.jobs, id) == 1 and not isIn(K.dead, id)
  expect(unfinished or isIn(K.held, uniqueKey), "A unique key is still taken by job %s, which has ended.", id)
end

local function scan(command, check, page)
  local cursor, entries = unpack(redis.call(command, key, args.cursor, "COUNT", page))
  for i = 1, #entries, 2 do check(entries[i], entries[i + 1]) end
  return cursor
end

local function walkList()
  local from = tonumber(args.cursor)
  local ids = redis.call("LRANGE", key, from, from + PAGE - 1)
  for _, id in ipairs(ids) do
    if not present[K.tombstones] or redis.call("SISMEMBER", K.tombstones, id) == 0 then checkOnlyHere(id) end
  end
  return #ids == PAGE and digits(from + PAGE) or "0"
end

local cursor
if key == K.ready then
  cursor = walkList()
elseif key == K.claims then
  cursor = scan("HSCAN", checkClaim, 2)
elseif key == K.unique then
  cursor = scan("HSCAN", checkUnique, PAGE)
elseif key == K.notes or key == K.causes then
  cursor = scan("HSCAN", checkStored, PAGE)
elseif key == K.ranked then
  cursor = scan("ZSCAN", function(member) checkNoted(idOfRanked(member)) end, PAGE)
else
  cursor = scan("ZSCAN", checkNoted, PAGE)
end
return {"OK", cursor, problems}
