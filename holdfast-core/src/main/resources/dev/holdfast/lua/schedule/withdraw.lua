#!lua flags=allow-oom
-- Ends a process's lease on a declared schedule, and suspends the schedule if that was the last.
-- Args:   name, declarer
-- Result: {"OK"}
-- Resend: safe. A second call finds no lease.
--#include schedule/include/layout
--#include schedule/include/declared

local entry = readEntry(args.name)
if not (entry and entry.declarers and entry.declarers[args.declarer]) then return {"OK"} end

setLease(entry, args.declarer, nil)
if hasLapsed(entry) then
  suspend(args.name, entry)
else
  writeEntry(args.name, entry, redis.call("ZSCORE", K.ticks, args.name) or entry.next)
end
return {"OK"}
