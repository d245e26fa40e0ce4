#!lua flags=allow-oom
-- Removes a schedule.
-- Args:   name; version, to remove only that one; unlessDeclared, to leave one that a live process declares
-- Result: {"OK", 1 if it was removed and else 0}
-- Resend: numbered
--#include schedule/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include schedule/include/declared

local entry = readEntry(args.name)
if args.version and (not entry or entry.version ~= args.version) then return {"OK", 0} end
if args.unlessDeclared and entry and entry.declaredUntil and not hasLapsed(entry) then return {"OK", 0} end

-- A call that found nothing leaves no record, so that it creates no key for a queue that does not exist.
return removeEntry(args.name) and remember({"OK", 1}) or {"OK", 0}
