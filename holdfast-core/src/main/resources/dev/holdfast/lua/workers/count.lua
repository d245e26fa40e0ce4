#!lua flags=no-writes
-- Counts the live workers that serve one source.
-- Result: {"OK", count}
--#keys workers/keys
local Util = import("lib")
local Roster = import("workers/core")

local refusal = Roster.open()
if refusal then return refusal end

return {"OK", redis.call("ZCOUNT", Roster.servers[1], "(" .. Util.digits(now), "+inf")}
