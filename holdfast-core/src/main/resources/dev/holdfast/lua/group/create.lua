#!lua flags=allow-oom
-- Makes a group and its stream where they are missing. What exists is taken over as it is.
-- Args:   startAt; without it, the group has been deleted under a worker and starts where nothing is lost
-- Result: {"OK", whether the group had to be made}
-- Resend: safe
--#include group/include/layout
--#include group/include/pending
--#include group/include/resume

if not meta.format then
  -- If `meta` was deleted, the counters start again from what is held.
  local _, active, waiting = countPending()
  set("format", FORMAT)
  set("adopted", active + waiting)
  set("quarantinedBefore", size("XLEN", K.quarantine))
end
if not info then
  local position = args.startAt or resumePoint()
  redis.call("XGROUP", "CREATE", K.stream, args.group, position, "MKSTREAM")
  noteResumePoint(position == "$" and "+" or string.find(position, "-") and position or position .. "-0")
end
noteServed()
saveMeta()
return {"OK", info and 0 or 1}
