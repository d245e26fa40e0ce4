-- Redis does not undo a script that stops at a denied command. So a script that writes first asks whether its user may
-- run each command that it holds. The client works that list out and adds the check, see PermissionChecks.java.
-- Result: a NOPERM error that names the commands; nothing is written

-- Returns "" if the user may run this command, and else its name after a space.
local function nameIfDenied(command, ...)
  local answered, allowed = pcall(redis.acl_check_cmd, command, ...)
  -- The question raises an error for a command that the server's configuration has renamed or disabled.
  if not answered then allowed = not string.find(tostring(allowed), "Invalid command") end
  return allowed and "" or " " .. command
end

local function permissionError(names)
  return redis.error_reply("NOPERM denied or disabled:" .. names)
end
