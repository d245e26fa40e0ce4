-- Takes entries out of the quarantine.
-- Args: ids (original ones), or upTo: the quarantine's id of the newest to take
--#include group/include/quarantine

local function findQuarantined(id)
  local position = redis.call("HGET", K.quarantined, id)
  return position and redis.call("XRANGE", K.quarantine, position, position)[1]
end

-- Returns the entries taken, and how many candidates this call got through.
local function takeDead()
  local entries, seen = {}, 0
  if args.upTo then entries = readRange(K.quarantine, nil, args.upTo, 500) end
  while args.ids and args.ids[seen + 1] and bytesRead < CALL_BYTES do
    seen = seen + 1
    local entry = findQuarantined(args.ids[seen])
    if entry then
      entries[#entries + 1] = entry
      weigh(entry[2])
    end
  end
  for _, entry in ipairs(entries) do
    redis.call("XDEL", K.quarantine, entry[1])
    redis.call("HDEL", K.quarantined, entry[2][2])
  end
  if redis.call("XLEN", K.quarantine) == 0 then redis.call("DEL", K.quarantine) end
  return entries, seen
end
