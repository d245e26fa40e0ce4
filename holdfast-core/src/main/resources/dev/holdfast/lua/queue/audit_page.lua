#!lua flags=no-writes
-- Checks one page of one key against the others. Each page is judged at one instant, so a live queue raises no false
-- alarm.
-- Args:   part (the key's name), cursor ("0" to start)
-- Result: {"OK", the next cursor or "0" at the end, problems}
--#include queue/include/layout
--#include common/audit
--#include queue/include/claims
--#include queue/include/locate
--#include queue/include/states

local PAGE = 200
local key = K[args.part]

local function checkStored(id)
  expect(isStored(id), "Job %s is in %s, but has no record.", id, key)
end

local function checkOnlyHere(id)
  checkStored(id)
  local note = readNote(id)
  for _, other in ipairs(STATE_SETS) do
    expect(other == key or not isIn(other, id, note), "Job %s is in both %s and %s.", id, key, other)
  end
  if key == K.dead then return end
  local leader = note.order and redis.call("HGET", K.leaders, note.order)
  if key == K.blocked then
    expect(leader and leader ~= id or note.behind and isStored(note.behind), "Job %s is blocked, but by no job.", id)
  else
    expect(not note.order or leader == id, "Job %s is not blocked, though it does not hold its order key.", id)
  end
end

local function checkNoted(member)
  local id = idOfMember(member)
  checkOnlyHere(id)
  expect(redis.call("HEXISTS", K.notes, id) == 1, "Job %s is in %s, but has no note.", id, key)
end

local function checkClaim(token)
  expect(isIn(K.leases, token), "Claim %s has no lease, so its jobs cannot be rescued.", token)
  for _, id in ipairs(splitIds(select(2, readClaim(token)))) do checkOnlyHere(id) end
end

local function checkUnique(uniqueKey, id)
  local unfinished = isStored(id) and not isIn(K.dead, id)
  expect(unfinished or isIn(K.held, uniqueKey), "A unique key is still taken by job %s, which has ended.", id)
end

local function checkLeader(_, id)
  expect(isStored(id) and readNote(id).leads, "An order key is still held by job %s, which has ended.", id)
end

local function checkOutcome(id)
  expect(isIn(K.completed, id) or isIn(K.outcomeExpiry, id), "The outcome of job %s would be kept for ever.", id)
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
elseif key == K.leaders then
  cursor = scan("HSCAN", checkLeader, PAGE)
elseif key == K.outcomes then
  cursor = scan("HSCAN", checkOutcome, 10)
elseif key == K.expiring then
  cursor = scan("ZSCAN", checkStored, PAGE)
else
  cursor = scan("ZSCAN", checkNoted, PAGE)
end
return {"OK", cursor, problems}
