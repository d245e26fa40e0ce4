#!lua flags=no-writes
-- Reads a page of the unique keys that completed jobs still hold. A key may come more than once.
-- Args:   cursor ("0" to start)
-- Result: {"OK", the next cursor or "0", {key, the end of its hold, the job's id} for each}

local refusal = Store.open()
if refusal then return refusal end

local cursor, page = unpack(redis.call("ZSCAN", K.held, args.cursor, "COUNT", 500))
local holds = {}
for i = 1, #page, 2 do
  local ends, id = tonumber(page[i + 1]), redis.call("HGET", K.unique, page[i])
  if id and ends > now then holds[#holds + 1] = {page[i], ends, id} end
end
return {"OK", cursor, holds}
