#!lua flags=allow-oom
-- Deletes some waiting jobs. State: ready, delayed or blocked -> removed.
-- Args:   most (how many)
-- Result: {"OK", jobs deleted, whether more may be waiting}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
--#include queue/include/ending
--#include queue/include/take

local function takeFirst(key, most)
  local ids = redis.call("ZRANGE", key, 0, most - 1)
  for i, member in ipairs(ids) do ids[i] = idOfMember(member) end
  ids = withinBytes(ids)
  redis.call("ZREMRANGEBYRANK", key, 0, #ids - 1)
  return ids
end

-- The blocked go first, or each job that is deleted would let another become ready.
local key = present[K.blocked] and K.blocked or present[K.delayed] and K.delayed or present[K.suspects] and K.suspects
if not key and not anyReady() then return rememberIdle({"OK", 0, 0}) end
local most = math.min(args.most, 500)
local ids = key and takeFirst(key, most) or takeReady(most)
endJobs(ids, "removed")
finish()
return remember({"OK", #ids, 1})
