-- What is kept of a job that has ended: for a time, for whoever awaits it, or under the queue's keepCompleted.
--#include queue/include/jobs

-- For a job that has no keepResult, but has a result or was cancelled.
local KEEP_UNASKED = 10 * 60 * 1000

local function keepOutcomes(ids, notes, ending, results)
  local listed = ending == "completed" and meta.keepCompleted
  for i, id in ipairs(ids) do
    local keep = notes[i].keep or (results[id] or ending == "cancelled") and KEEP_UNASKED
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
