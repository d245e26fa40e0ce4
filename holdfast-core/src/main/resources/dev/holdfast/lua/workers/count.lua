#!lua flags=no-writes
-- Counts the live workers that serve one source.
-- Result: {"OK", count}

local refusal = Roster.open()
if refusal then return refusal end

return {"OK", redis.call("ZCOUNT", Roster.servers[1], "(" .. digits(now), "+inf")}
