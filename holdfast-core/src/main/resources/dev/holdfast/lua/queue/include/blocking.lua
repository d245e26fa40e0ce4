-- Jobs that wait for another job. Of the unfinished jobs with one order key, one `leads` and the rest are blocked in a
-- line. A job is also blocked while it is `behind` a running job whose unique key it has taken over.
--#include queue/include/waiting

-- All members of `blocked` have one score, so they sort by their bytes: each line together, in order of arrival.
local lengthTexts = {}
local function lineOf(orderKey)
  local length = lengthTexts[#orderKey] or string.format("%03x", #orderKey)
  lengthTexts[#orderKey] = length
  return length .. orderKey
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

-- Hands each of these order keys, whose leader has ended, to the first in its line.
local function passOn(orderKeys)
  local members, ids, leaders, n = {}, {}, {}, 0
  local call, sub, blocked = redis.call, string.sub, K.blocked
  for i = 1, #orderKeys do
    local key = orderKeys[i]
    local line = lineOf(key)
    local member = call("ZRANGEBYLEX", blocked, "[" .. line, "+", "LIMIT", "0", "1")[1]
    if member and sub(member, 1, -ID_LENGTH - 1) == line then
      n = n + 1
      members[n], ids[n] = member, sub(member, -ID_LENGTH)
      leaders[2 * n - 1], leaders[2 * n] = key, ids[n]
    else
      redis.call("HDEL", K.leaders, key)
    end
  end
  if n == 0 then return end
  add("HSET", K.leaders, unpack(leaders))
  redis.call("ZREM", K.blocked, unpack(members))

  local notes = readNotes(ids)
  for i = n, 1, -1 do
    local note = notes[i]
    note.order, note.leads = leaders[2 * i - 1], true
    if note.behind then
      enter(table.remove(ids, i), table.remove(notes, i))
    elseif (note.due or 0) <= now then
      note.turn = turnOfThisCall()
    end
  end
  placeAll(ids, notes)
end

-- Lets a job go on once the job that it was behind has ended, unless it has ended first.
local function freeSuccessor(id)
  local note = readNote(id)
  if redis.call("ZREM", K.blocked, blockedMember(id, note)) == 0 then return end
  note.behind = nil
  enter(id, note)
end
