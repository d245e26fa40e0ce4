#!lua flags=allow-oom
-- Records the name of a queue or a topic. It is a script because a full Redis would refuse the bare command, and
-- workers must be able to start in order to drain it.
-- Keys:   the hash of names
-- Args:   name; value, or none to forget the name
-- Result: {"OK"}, or {"WRONG_TYPE", key, actual, expected}
-- Resend: safe

local refusal = Store.wrongType(KEYS[1], "hash")
if refusal then return refusal end
if args.value then redis.call("HSET", KEYS[1], args.name, args.value) else redis.call("HDEL", KEYS[1], args.name) end
return {"OK"}
