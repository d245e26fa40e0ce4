#!lua flags=no-writes
-- Reads one schedule, and the clock.
-- Args:   name; template, to read that too
-- Result: {"OK", now, entry or nil, template or nil}
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local template = args.template and redis.call("HGET", K.templates, args.name) or false
return {"OK", now, redis.call("HGET", K.schedules, args.name), template}
