#!lua flags=allow-oom
-- Forgets a worker that has closed.
-- Args:   name
-- Result: {"OK"}
-- Resend: safe

local refusal = Roster.open()
if refusal then return refusal end

redis.call("HDEL", K.workers, args.name)
redis.call("ZREM", K.expiry, args.name)
for _, key in ipairs(Roster.servers) do redis.call("ZREM", key, args.name) end
return {"OK"}
