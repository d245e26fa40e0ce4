#!lua flags=allow-oom
-- Restarts the idle time of running entries, without raising their delivery count. State: active -> active.
-- Args:   consumer, lease, refs, deliveries, lowest and highest of their ids
-- Result: {"OK", positions of those no longer owned, positions of those that turned out to be deleted}, from 0
-- Resend: safe
--#include group/include/layout
--#include common/grace
--#include group/include/pending

local owned = info and checkOwner() or {}
local lost, deleted = {}, {}
for i, ref in ipairs(args.refs) do
  if not owned[i] then
    lost[#lost + 1] = i - 1
  elseif not handTo(args.consumer, ref) then
    deleted[#deleted + 1] = i - 1
  end
end
if meta.format then
  noteActivity()
  redis.call("ZADD", K.consumers, now + args.lease, args.consumer)
  saveMeta()
end
return {"OK", lost, deleted}
