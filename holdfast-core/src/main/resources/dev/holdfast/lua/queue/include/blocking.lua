-- Jobs that wait for another job. Of the unfinished jobs with one order key, one `leads` and the rest are blocked in a
-- line. A job is also blocked while it is `behind` a running job whose unique key it has taken over.
--#include queue/include/waiting

-- All members of `blocked` have one score, so they sort by their bytes: each line together, in order of arrival.
local function lineOf(orderKey)
  return string.format("%03x", #orderKey) .. orderKey
end

local function blockedMember(id, note)
  return lineOf(note.order or "") .. id
end

-- Puts a job that is in no state, and has not run yet, where it belongs.
local function enter(id, note)
  if note.order and not note.leads then note.leads = add("HSETNX", K.leaders, note.order, id) == 1 or nil end
  if not note.behind and (note.leads or not note.order) then return place(id, note) end
  note.turn = nil
  writeNote(id, note)
  watchExpiry(id, note)
  add("ZADD", K.blocked, 0, blockedMember(id, note))
end

local function firstInLine(orderKey)
  local line = lineOf(orderKey)
  return present[K.blocked] and redis.call("ZRANGE", K.blocked, "[" .. line, "(" .. line .. "g", "BYLEX", "LIMIT", 0, 1)[1]
end

-- Hands each of these order keys, whose leader has ended, to the first in its line.
local function passOn(orderKeys)
  local keys, members, ids, leaders = {}, {}, {}, {}
  for _, key in ipairs(orderKeys) do
    local member, n = firstInLine(key), #ids + 1
    if member then
      keys[n], members[n], ids[n] = key, member, idOfMember(member)
      leaders[2 * n - 1], leaders[2 * n] = key, ids[n]
    else
      redis.call("HDEL", K.leaders, key)
    end
  end
  if #ids == 0 then return end
  add("HSET", K.leaders, unpack(leaders))

  local freedMembers, freedIds, freedNotes = {}, {}, {}
  for i, note in ipairs(readNotes(ids)) do
    note.order, note.leads, note.freedAt = keys[i], true, now
    if note.behind then
      writeNote(ids[i], note)
    else
      local n = #freedIds + 1
      freedMembers[n], freedIds[n], freedNotes[n] = members[i], ids[i], note
    end
  end
  if #freedIds > 0 then redis.call("ZREM", K.blocked, unpack(freedMembers)) end
  placeAll(freedIds, freedNotes)
end

-- Lets a job go on once the job that it was behind has ended, unless it has ended first.
local function freeSuccessor(id)
  local note = readNote(id)
  if redis.call("ZREM", K.blocked, blockedMember(id, note)) == 0 then return end
  note.behind = nil
  enter(id, note)
end
