-- The jobs that have had one unique key are revisions of one piece of work. A dead letter has let go of its key, yet
-- its retry must not undo a newer revision that has died or completed since. So `revisions` lists each dead job under
-- its key and, for as long as a key has any, the newest replacement that has completed.
--
-- A member is the key's line (see blocking.lua), a letter, the revision and the id. The letter is "r" for a dead job
-- that was enqueued with REPLACE, "k" for any other dead job, and "c" for the completed one.
--#include queue/include/blocking

-- A revision is the sequence number of the enqueue that gave a job its payload, in hex.
local function revisionOf(id, note)
  return note.revision or string.sub(id, 1, 13)
end

local function revisionMember(id, note, letter)
  return lineOf(note.unique) .. (letter or note.replace and "r" or "k") .. revisionOf(id, note) .. id
end

-- Returns the newest revision under a letter, as a number, and its member. Returns 0 if there is none.
local function newestRevision(uniqueKey, letter)
  local start = lineOf(uniqueKey) .. letter
  local member = redis.call("ZREVRANGEBYLEX", K.revisions, "(" .. start .. "g", "[" .. start, "LIMIT", "0", "1")[1]
  return member and sequenceOf(string.sub(member, #start + 1)) or 0, member
end

-- Call for a job with a unique key that has ended, or has left the dead letters.
local function updateRevisions(id, note, completed)
  if not present[K.revisions] then return end
  local wasDead = redis.call("ZREM", K.revisions, revisionMember(id, note)) == 1
  if not (wasDead or completed and note.replace) then return end
  local anyDead = newestRevision(note.unique, "r") + newestRevision(note.unique, "k") > 0
  local newest, member = newestRevision(note.unique, "c")
  local isNewest = anyDead and completed and sequenceOf(revisionOf(id, note)) > newest
  if member and (isNewest or not anyDead) then redis.call("ZREM", K.revisions, member) end
  if isNewest then redis.call("ZADD", K.revisions, 0, revisionMember(id, note, "c")) end
end
