-- Opens the keys of a namespace's live workers.
-- Keys:   those of keys.lua; then, for each source asked of, a sorted set of the workers that serve it, as in `expiry`
-- Result: {"WRONG_TYPE", key, actual, expected}; nothing is written

Roster.servers = {unpack(KEYS, DECLARED_KEYS + 1)}

function Roster.open()
  local refusal = Store.checkTypes(1, DECLARED_KEYS)
  for _, key in ipairs(Roster.servers) do refusal = refusal or Store.wrongType(key, "zset") end
  return refusal
end
