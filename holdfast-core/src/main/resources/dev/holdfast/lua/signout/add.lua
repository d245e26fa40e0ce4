#!lua flags=allow-oom
-- Records that a dashboard session has ended, and clears away records that have lapsed. They have no TTL, since a
-- server that evicts such keys would bring the sessions back.
-- Keys:   the sorted set of sessions, by the time at which each record lapses
-- Args:   session, keepFor
-- Result: {"OK"}, or {"WRONG_TYPE", key, actual, expected}
-- Resend: safe

local refusal = Store.wrongType(KEYS[1], "zset")
if refusal then return refusal end

local lapsed = Util.upTo(KEYS[1], now, 500)
if #lapsed > 0 then redis.call("ZREM", KEYS[1], unpack(lapsed)) end
redis.call("ZADD", KEYS[1], digits(now + args.keepFor), args.session)
return {"OK"}
