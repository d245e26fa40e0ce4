#!lua flags=allow-oom
-- Gives pending entries to a consumer, for an operator.
-- Args:   ids, to (the consumer), minIdle
-- Result: {"OK", the ids that were moved}
-- Resend: numbered
--#include group/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
--#include group/include/current
--#include common/wake
--#include group/include/pending

local function move(id, from, deliveries)
  for _, key in ipairs({K.delayed, K.recovered, K.suspects}) do redis.call("ZREM", key, id) end
  -- As with XCLAIM, it counts as a delivery. A worker counts its own when it takes a waiting entry.
  local delivered = args.to == WAITING and deliveries or deliveries + 1
  local exists = #redis.call("XCLAIM", K.stream, args.group, args.to, 0, id, "RETRYCOUNT", delivered, "JUSTID") == 1
  if not isOurs(from) and (isOurs(args.to) or not exists) then count("adopted", 1) end
  if not exists then
    noteDeleted(id)
    return false
  end
  count("claimed", 1)
  if args.to == WAITING then
    lineUp(K.recovered, id, true)
    wake()
  elseif not isOurs(args.to) then
    redis.call("HDEL", K.notes, id)
  end
  return true
end

local moved = {}
for _, id in ipairs(args.ids) do
  local consumer, idle, deliveries = lookUp(id)
  if consumer and idle >= args.minIdle and move(id, consumer, deliveries) then moved[#moved + 1] = id end
end
finish()
return remember({"OK", moved})
