#!lua flags=allow-oom
-- Forgets a worker that has closed.
-- Args:   name
-- Result: {"OK"}
-- Resend: safe
--#include workers/include/roster

redis.call("HDEL", K.workers, args.name)
redis.call("ZREM", K.expiry, args.name)
for _, key in ipairs(servers) do redis.call("ZREM", key, args.name) end
return {"OK"}
