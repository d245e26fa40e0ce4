#!lua flags=no-writes
-- Reads a page of the live workers.
-- Args:   cursor, which is "0" at the start
-- Result: {"OK", the next cursor or "0", {name, report, ...}}

local refusal = Roster.open()
if refusal then return refusal end

local page, live = redis.call("ZSCAN", K.expiry, args.cursor, "COUNT", 100), {}
for name, lapsesAt in pairs(Util.byName(page[2])) do
  local report = tonumber(lapsesAt) > now and redis.call("HGET", K.workers, name)
  if report then live[#live + 1], live[#live + 2] = name, report end
end
return {"OK", page[1], live}
