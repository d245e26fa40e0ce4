#!lua flags=no-writes
-- Reads INFO if this user may. Asking first keeps a refusal out of the server's ACL log, on which operators alert.
-- Keys:   none
-- Result: {"OK", the server's version, the text of INFO or "", whether CONFIG GET is allowed, whether WAIT is}

local function allowed(...)
  -- The check raises an error on a server that has renamed the command.
  local known, granted = pcall(redis.acl_check_cmd, ...)
  return known and granted and 1 or 0
end

local info = allowed("INFO") == 1 and redis.pcall("INFO", "server", "memory", "persistence", "replication", "stats")
return {"OK", redis.REDIS_VERSION, type(info) == "string" and info or "", allowed("CONFIG", "GET", "save"),
  allowed("WAIT", "0", "0")}
