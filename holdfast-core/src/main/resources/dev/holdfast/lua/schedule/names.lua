#!lua flags=no-writes
-- Reads a page of the schedules' names. A name may come more than once.
-- Args:   cursor
-- Result: {"OK", the next cursor or "0", names}
--#within queue

local refusal = Store.open()
if refusal then return refusal end

local cursor, page = unpack(redis.call("HSCAN", K.schedules, args.cursor, "COUNT", 100))
local names = {}
for i = 1, #page, 2 do names[#names + 1] = page[i] end
return {"OK", cursor, names}
