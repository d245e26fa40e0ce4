#!lua flags=allow-oom
-- Removes a schedule.
-- Args:   name; version, to remove only that one
-- Result: {"OK", 1 if it was removed and else 0}
-- Resend: numbered
--#include schedule/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end

local entry = readEntry(args.name)
if args.version and (not entry or entry.version ~= args.version) then return {"OK", 0} end

local removed = redis.call("HDEL", K.schedules, args.name) + redis.call("HDEL", K.templates, args.name)
    + redis.call("ZREM", K.ticks, args.name)
-- A call that found nothing leaves no record, so that it creates no key for a queue that does not exist.
return removed > 0 and remember({"OK", 1}) or {"OK", 0}
