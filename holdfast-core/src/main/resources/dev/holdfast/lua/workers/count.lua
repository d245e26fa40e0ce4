#!lua flags=no-writes
-- Counts the live workers that serve one source.
-- Result: {"OK", count}
--#include workers/include/roster

return {"OK", redis.call("ZCOUNT", servers[1], "(" .. digits(now), "+inf")}
