-- Reserves markers under a ticket, taking them from any earlier one. State: none or reserved -> reserved.
-- An item is only added under its reservation. So a relay that wakes after another has moved its items and released
-- their markers finds nothing reserved, and adds nothing.
-- It has no flags, since a full Redis would refuse the items anyway.
-- Args:   ticket, markers
-- Result: {"OK", the markers whose items have already been added}
-- Resend: numbered
--#include markers/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end

local added, fields, last = {}, {}, 0
for i, holder in ipairs(redis.call("HMGET", K.markers, unpack(args.markers))) do
  if holder == "" then
    added[#added + 1] = args.markers[i]
  else
    fields[last + 1], fields[last + 2], last = args.markers[i], args.ticket, last + 2
  end
end
if last > 0 then redis.call("HSET", K.markers, unpack(fields)) end
return remember({"OK", added})
