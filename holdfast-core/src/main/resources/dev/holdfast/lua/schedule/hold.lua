#!lua flags=allow-oom
-- Keeps a schedule from firing for a while. Its next tick stays as it is, and is late if it falls in that time.
-- Args:   name, time
-- Result: {"OK", entry or nil}
-- Resend: safe. A second call only holds it a little longer.
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local entry = redis.call("HGET", K.schedules, args.name)
if entry then redis.call("ZADD", K.ticks, "GT", now + args.time, args.name) end
return {"OK", entry}
