-- The ends of a job. Each frees the job's unique key and its order key, and lets the jobs behind it go on.
--#include queue/include/blocking
--#include queue/include/outcomes
--#include queue/include/revisions

local function freeUniqueKey(id, note, completed)
  if redis.call("HGET", K.unique, note.unique) ~= id then return end
  if note.behind and redis.call("HEXISTS", K.jobs, note.behind) == 1 then
    -- The job that it took the key from is still under way.
    redis.call("HSET", K.unique, note.unique, note.behind)
  elseif completed and note.hold then
    add("ZADD", K.held, now + note.hold, note.unique)
  else
    redis.call("HDEL", K.unique, note.unique)
  end
end

local function letGo(ids, notes, completed)
  local orderKeys = {}
  for i, note in ipairs(notes) do
    if note.successor then freeSuccessor(note.successor) end
    if note.unique then
      freeUniqueKey(ids[i], note, completed)
      updateRevisions(ids[i], note, completed)
    end
    if note.leads then orderKeys[#orderKeys + 1] = note.order end
    note.successor, note.leads = nil, nil
  end
  passOn(orderKeys)
end

-- Deletes jobs that are in no state. The ending is "completed", "cancelled", "expired", "superseded", "removed", or
-- "dead" for those that keepDead drops. `results` has what handlers have set, by id.
local function endJobs(ids, ending, results)
  if #ids == 0 then return end
  local keeps = results or meta.keepsResults or meta.keepCompleted or ending == "cancelled" or ending == "superseded"
  local anyKeys = present[K.unique] or present[K.leaders] or present[K.blocked] or present[K.revisions]
  local notes = (keeps or anyKeys) and readNotes(ids)
  if keeps then keepOutcomes(ids, notes, ending, results or {}) end
  forgetJobs(ids)
  if notes then letGo(ids, notes, ending == "completed") end
  count(ending == "completed" and "completed" or "removed", #ids)
  if ending == "cancelled" or ending == "expired" or ending == "superseded" then count(ending, #ids) end
end

local function bury(id, note, cause)
  letGo({id}, {note}, false)
  writeNote(id, note)
  add("HSET", K.causes, id, cause)
  if note.expires then redis.call("ZREM", K.expiring, id) end
  if note.unique then add("ZADD", K.revisions, 0, revisionMember(id, note)) end
  count("died", 1)
  -- No two scores are equal, so a score is a cursor.
  add("ZADD", K.dead, digits(reserve(1)), id)
end

-- Returns whether someone has cancelled an active job. It then ends with its run, unless that run completed it.
local function isCancelling(id)
  return present[K.cancelling] and redis.call("SISMEMBER", K.cancelling, id) == 1
end

-- Returns whether the job that took this one's unique key still waits for it. This one must then not run again.
local function hasSuccessor(id, note)
  local successor = note.successor and readNote(note.successor) or {}
  return successor.behind == id and not (successor.expires and successor.expires <= now)
end
