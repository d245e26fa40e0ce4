-- A script that only reads can stop anywhere, so it is refused only when it comes to a denied command. Redis 7.0 would
-- not say which, so for a user who lacks one of the script's commands, each call asks first.
-- Needs:  deniedCommands, which the client's check has set

local server = redis
local redis = deniedCommands == "" and server or setmetatable({
  call = function(...)
    local name = nameIfDenied(...)
    if name ~= "" then error(permissionError(name)) end
    return server.call(...)
  end,
  pcall = function(...)
    local name = nameIfDenied(...)
    return name ~= "" and permissionError(name) or server.pcall(...)
  end,
}, {__index = server})
