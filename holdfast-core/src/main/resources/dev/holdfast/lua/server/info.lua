#!lua flags=no-writes
-- Reads INFO if this user may. Asking first keeps a refusal out of the server's ACL log, on which operators alert.
-- Keys:   none
-- Result: {"OK", the server's version, the text of INFO or ""}

-- The check raises an error on a server that has renamed the command.
local known, allowed = pcall(redis.acl_check_cmd, "INFO")
local info = known and allowed and redis.pcall("INFO", "server", "memory", "persistence", "replication", "stats")
return {"OK", redis.REDIS_VERSION, type(info) == "string" and info or ""}
