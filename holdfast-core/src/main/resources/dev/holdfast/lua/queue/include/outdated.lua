-- Tells whether a newer revision has replaced a dead job. One that was cancelled or purged, or has expired, has not.
--#include queue/include/locate
--#include queue/include/revisions

-- Returns the revision of the job that holds a key, if that is a replacement which is still to run, or else 0.
local function revisionUnderWay(uniqueKey)
  local holder = redis.call("HGET", K.unique, uniqueKey)
  local note = holder and readNote(holder) or {}
  if not note.replace or redis.call("SISMEMBER", K.cancelling, holder) == 1 then return 0 end
  if note.expires and note.expires <= now and waitingIn(holder) then return 0 end
  return sequenceOf(revisionOf(holder, note))
end

local function isOutdated(id, note)
  if note.superseded or not note.unique then return note.superseded end
  local died, completed = newestRevision(note.unique, "r"), newestRevision(note.unique, "c")
  return math.max(died, completed, revisionUnderWay(note.unique)) > sequenceOf(revisionOf(id, note))
end
