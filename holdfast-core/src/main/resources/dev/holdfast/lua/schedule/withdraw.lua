#!lua flags=allow-oom
-- Ends a process's lease on a declared schedule, and suspends the schedule if that was the last.
-- Args:   name, declarer
-- Result: {"OK"}
-- Resend: safe. A second call finds no lease.
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local entry = Schedules.readEntry(args.name)
if not (entry and entry.declarers and entry.declarers[args.declarer]) then return {"OK"} end

Declared.setLease(entry, args.declarer, nil)
if Declared.hasLapsed(entry) then
  Declared.suspend(args.name, entry)
else
  Schedules.writeEntry(args.name, entry, redis.call("ZSCORE", K.ticks, args.name) or entry.next)
end
return {"OK"}
