#!lua flags=allow-oom
-- Gives quarantined entries a fresh start, for this group alone. State: quarantined -> waiting.
-- The original may have been trimmed, and adding it to the topic again would reach every group, so a copy is run.
-- Args:   see include/dead.lua
-- Result: {"OK", entries retried, candidates got through}
-- Resend: numbered
--#include group/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
if not present[K.quarantine] then return rememberIdle({"OK", 0, 0}) end
--#include common/wake
--#include group/include/dead

if not present[K.requeued] then redis.call("XGROUP", "CREATE", K.requeued, args.group, "$", "MKSTREAM") end

local entries, seen = takeDead()
for _, entry in ipairs(entries) do
  local id = redis.call("XADD", K.requeued, "*", unpack(entry[2], 2 * #FAILURE_FIELDS + 1))
  redis.call("XCLAIM", K.requeued, args.group, WAITING, 0, id, "FORCE", "RETRYCOUNT", 0, "JUSTID")
  writeNote(refOf(K.requeued, id), {id = entry[2][2], due = now})
  delayUntil(now, refOf(K.requeued, id))
end
count("requeued", #entries)
finish()
return remember({"OK", #entries, seen})
