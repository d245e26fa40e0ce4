-- What is kept of a job that has ended: for a time, for whoever awaits it, or under the queue's keepCompleted.
--#include queue/include/jobs

-- For a job that has no keepResult, but has a result, or was cancelled or superseded.
local KEEP_UNASKED = 10 * 60 * 1000

local function keepOutcomes(ids, notes, ending, results)
  local listed = ending == "completed" and meta.keepCompleted
  -- Not every client of this format knows "superseded", and each would fail on an ending that it does not know.
  local superseded = ending == "superseded"
  if superseded then ending = "removed" end
  for i, id in ipairs(ids) do
    local keep = notes[i].keep or (results[id] or ending == "cancelled" or superseded) and KEEP_UNASKED
    notes[i].superseded = superseded or nil
    if keep or listed then
      local record = listed and redis.call("HGET", K.jobs, id) or false
      local cause = ending == "dead" and redis.call("HGET", K.causes, id)
      local outcome = cmsgpack.pack(ending, now, cjson.encode(notes[i]), record, results[id] or false, cause)
      add("HSET", K.outcomes, id, outcome)
    end
    if keep then add("ZADD", K.outcomeExpiry, now + keep, id) end
    if listed then add("ZADD", K.completed, now, id) end
  end
end
