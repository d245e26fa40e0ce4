-- Checks one job against the keys that should agree about it.
--#include common/audit
--#include queue/include/claims
--#include queue/include/ending
--#include queue/include/locate
--#include queue/include/states

local function checkOrder(id, key, note)
  local leader = note.order and redis.call("HGET", K.leaders, note.order)
  if key ~= K.blocked then
    if mends(not note.order or leader, "Job %s is not blocked, though it does not hold its order key.", id) then
      add("HSET", K.leaders, note.order, id)
    end
    expect(not leader or leader == id, "Job %s is not blocked, though job %s holds its order key.", id, leader)
  elseif mends(leader and leader ~= id
      or note.behind and isStored(note.behind) and readNote(note.behind).successor == id,
    "Job %s is blocked, but by no job.", id) then
    if note.order and not leader then passOn({note.order}) end
    freeSuccessor(id)
  end
end

-- `key` is where the job was found.
local function checkState(id, key)
  local note = readNote(id)
  for _, other in ipairs(STATE_SETS) do
    expect(other == key or not isIn(other, id, note), "Job %s is in both %s and %s.", id, key, other)
  end
  if key == K.dead then return end
  if key ~= K.claims and note.expires and mends(isIn(K.expiring, id), "Job %s would never expire.", id) then
    watchExpiry(id, note)
  end
  checkOrder(id, key, note)
end

local function checkStored(id, key)
  return mends(isStored(id), "Job %s is in %s, but has no record.", id, key)
end

local function checkListed(id)
  if present[K.tombstones] and redis.call("SISMEMBER", K.tombstones, id) == 1 then return end
  if not checkStored(id, K.ready) then return checkState(id, K.ready) end
  unseat(id, K.ready, {})
  endJobs({id}, "removed")
end

-- Returns as much of a lost note as a job's place tells.
local function noteFrom(key, member, score)
  local before = string.sub(member, 1, -ID_LENGTH - 1)
  if key == K.blocked then return {order = #before > 3 and string.sub(before, 4) or nil} end
  if key == K.ranked then return {turn = #before > 0 and before or nil} end
  return {due = key == K.delayed and tonumber(score) or nil, suspect = key == K.suspects or nil}
end

local function checkMember(key, member, score)
  local id = idOfMember(member)
  if checkStored(id, key) then
    if key == K.ranked then removeRanked(member) else redis.call("ZREM", key, member) end
    return endJobs({id}, "removed")
  end
  if mends(redis.call("HEXISTS", K.notes, id) == 1, "Job %s is in %s, but has no note.", id, key) then
    writeNote(id, noteFrom(key, member, score))
  end
  if key == K.ranked and mends(isIn(K.ages, rankText(score)), "The rank of job %s is missing from %s.", id, K.ages) then
    updateAge(score)
  end
  checkState(id, key)
end

local function checkClaim(token, claim)
  if mends(isIn(K.leases, token), "Claim %s has no lease, so its jobs cannot be rescued.", token) then
    -- An owner that is alive renews it well before then.
    setDeadline(token, 10000)
  end
  for _, id in ipairs(splitIds(select(2, splitClaim(claim)))) do
    expect(isStored(id), "Job %s is in %s, but has no record.", id, K.claims)
    checkState(id, K.claims)
  end
end

-- `active` is the set of all ids that are in a claim.
local function checkHasState(id, active)
  local inAState = active[id] or waitingIn(id) or isIn(K.dead, id)
  if not mends(inAState, "Job %s is stored, but is in no state.", id) then return end
  if isCancelling(id) then return endJobs({id}, "cancelled") end
  local note = readNote(id)
  note.leads = note.order and redis.call("HGET", K.leaders, note.order) == id or nil
  note.behind = note.behind and isStored(note.behind) and note.behind or nil
  enter(id, note)
end
