#!lua flags=allow-oom
-- Creates a topic's `meta` if it is new, and stores its retention rules.
-- Args:   retention (JSON text); or restore (the same, used only if the topic is new: it may have been flushed)
-- Result: {"OK"}
-- Resend: safe
--#include topic/include/layout

local retention = args.retention or not meta.retentionSet and args.restore
if retention then
  set("retention", retention ~= "{}" and retention or nil)
  set("retentionSet", 1)
end
set("format", FORMAT)
saveMeta()
return {"OK"}
