#!lua flags=no-writes
-- Reads a page of the jobs in one state.
-- Args:   state, from (a position; 0 to start), limit, bytes (how many the page has from other partitions),
--         dueBy (the time that tells ready jobs from delayed ones; now if absent)
-- Result: {"OK", now, the next position or -1 at the end, jobs (see describe.lua)}
--#include queue/include/layout
--#include queue/include/describe

local jobs, bytes = {}, args.bytes

local function isFull()
  return #jobs >= args.limit or bytes >= CALL_BYTES
end

local function show(job)
  if job then jobs[#jobs + 1], bytes = job, bytes + #(job[3] or "") + #(job[8] or "") end
end

-- A position is the rank of a claim's lease, times the most jobs in a claim, plus the job's place in it.
local function listActive()
  local claim, place = math.floor(args.from / 1000), args.from % 1000
  for _, token in ipairs(redis.call("ZRANGE", K.leases, claim, claim + args.limit)) do
    local header, open = readClaim(token)
    local ids = splitIds(open)
    for i = place + 1, #ids do
      if isFull() then return claim * 1000 + i - 1 end
      show(describeStored(ids[i], "ACTIVE", describeLease(ids[i], token, header)))
    end
    claim, place = claim + 1, 0
  end
  return claim < size("ZCARD", K.leases) and claim * 1000 or -1
end

-- A state is made of stretches of keys, each {key, first index, end index}, here in roughly the order of running.
local function stretchesOf(state)
  local function whole(key) return {key, 0, size(key == K.ready and "LLEN" or "ZCARD", key)} end
  local due = redis.call("ZCOUNT", K.delayed, "-inf", args.dueBy or now)
  local urgent = redis.call("ZCOUNT", K.ranked, "-inf", "(0")
  return ({
    READY = {
      whole(K.suspects), {K.ranked, 0, urgent}, whole(K.ready), {K.ranked, urgent, size("ZCARD", K.ranked)},
      {K.delayed, 0, due},
    },
    DELAYED = {{K.delayed, due, size("ZCARD", K.delayed)}},
    BLOCKED = {whole(K.blocked)},
    DEAD = {whole(K.dead)},
    COMPLETED = {whole(K.completed)},
  })[state]
end

local function membersOf(key, first, last)
  if key == K.ready then return redis.call("LRANGE", key, first, last) end
  if key == K.completed then return redis.call("ZRANGE", key, first, last, "REV") end
  return redis.call("ZRANGE", key, first, last)
end

local function listStretches()
  local position, start = args.from, 0
  for _, stretch in ipairs(stretchesOf(args.state)) do
    local key, first, past = stretch[1], stretch[2] + position - start, stretch[3]
    start = start + past - stretch[2]
    for _, member in ipairs(position < start and membersOf(key, first, math.min(first + args.limit, past) - 1) or {}) do
      if isFull() then return position end
      local id = idOfMember(member)
      if key == K.completed then
        show(describeEnded(id))
      elseif key ~= K.ready or redis.call("SISMEMBER", K.tombstones, id) == 0 then
        show(describeStored(id, args.state))
      end
      position = position + 1
    end
    if position < start then return position end
  end
  return -1
end

local nextPosition = args.state == "ACTIVE" and listActive() or listStretches()
return {"OK", now, nextPosition, jobs}
