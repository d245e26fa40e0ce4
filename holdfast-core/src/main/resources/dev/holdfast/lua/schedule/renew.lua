#!lua flags=allow-oom
-- Renews a process's lease on a declared schedule, which resumes if it was suspended.
-- Args:   name; definition, a digest of what the process declares; declarer; lease
-- Result: {"OK", 1 if the name is free for the caller to put its schedule, and else 0}
-- Resend: safe. A second call only makes the lease a little longer.
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local entry = Schedules.readEntry(args.name)
if not entry or redis.call("HEXISTS", K.templates, args.name) == 0 then return {"OK", 1} end
-- A later put or declaration has replaced it. Putting it back would have two releases take turns during a deployment.
if entry.definition ~= args.definition then return {"OK", Declared.hasLapsed(entry) and 1 or 0} end

local due = entry.declarers and redis.call("ZSCORE", K.ticks, args.name)
Declared.setLease(entry, args.declarer, args.lease)
Schedules.writeEntry(args.name, entry, due or entry.next)
if not due then Wake.wake() end
Wake.finish()
return {"OK", 0}
