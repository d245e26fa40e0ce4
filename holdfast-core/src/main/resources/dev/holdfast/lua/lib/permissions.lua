-- Redis does not undo a script that stops at a denied command. So a script that writes first asks whether its user may
-- run each command that it can come to. The linker works that list out, see CallGraph.java, and passes it here
-- as a function ask(may, key), which calls may(command, arguments) for each until one is false.
-- This file is no module: the linker puts it first, and writes the calls of its functions.
-- Result: a NOPERM error that names the commands; nothing is written

-- Returns a refusal if the user may not run one of the commands.
local function checkPermissions(ask)
  local key = KEYS[1] or ""
  local answered, allowed = pcall(ask, redis.acl_check_cmd, key)
  if answered and allowed then return nil end
  local names = ""
  ask(function(command, ...)
    answered, allowed = pcall(redis.acl_check_cmd, command, ...)
    -- The question raises an error for a command that the server's configuration has renamed or disabled.
    if not answered then allowed = not string.find(tostring(allowed), "Invalid command") end
    if not allowed then names = names .. " " .. command end
    return true
  end, key)
  return names ~= "" and redis.error_reply("NOPERM denied or disabled:" .. names) or nil
end

-- Returns what a script that only reads has for `redis`. It can stop anywhere, so it is refused only when it comes to a
-- denied command. Redis 7.0 would not say which, so for a user who lacks one of its commands, each call asks first.
local function redisForReader(ask)
  if not checkPermissions(ask) then return redis end
  local function refusal(command)
    return checkPermissions(function(may) return may(unpack(command)) end)
  end
  return setmetatable({
    call = function(...)
      local denied = refusal({...})
      if denied then error(denied) end
      return redis.call(...)
    end,
    pcall = function(...) return refusal({...}) or redis.pcall(...) end,
  }, {__index = redis})
end
