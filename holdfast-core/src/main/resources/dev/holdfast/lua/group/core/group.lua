-- Opens the keys of a consumer group, and finds the group in its stream.
-- Args: group

local described

-- Returns a refusal as Store.open does, or as `openKeys` does in its place.
function Group.open(openKeys)
  local refusal = (openKeys or Store.open)()
  if refusal then return refusal end
  for _, group in ipairs(Entries.groupsOf(K.stream)) do
    if group.name == args.group then described = group end
  end
end

-- Returns what XINFO GROUPS said of the group when the script began, or nil if it did not exist.
function Group.info()
  return described
end

-- Result: {"STALE"} if the group is missing, after which the client runs create.lua and calls again
function Group.checkExists()
  return not (described and meta.format) and {"STALE"}
end
