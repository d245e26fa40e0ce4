#!lua flags=allow-oom
-- Restarts the idle time of running entries, without raising their delivery count. State: active -> active.
-- Args:   consumer, lease, refs, deliveries, lowest and highest of their ids
-- Result: {"OK", positions of those no longer owned, positions of those that turned out to be deleted}, from 0
-- Resend: safe

local refusal = Group.open()
if refusal then return refusal end

local owned = Group.info() and Pending.checkOwner() or {}
local lost, deleted = {}, {}
for i, ref in ipairs(args.refs) do
  if not owned[i] then
    lost[#lost + 1] = i - 1
  elseif not Pending.assignTo(args.consumer, ref) then
    deleted[#deleted + 1] = i - 1
  end
end
if meta.format then
  Grace.noteActivity()
  redis.call("ZADD", K.consumers, now + args.lease, args.consumer)
  Store.saveMeta()
end
return {"OK", lost, deleted}
