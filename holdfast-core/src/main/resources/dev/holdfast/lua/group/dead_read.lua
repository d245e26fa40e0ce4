#!lua flags=no-writes
-- Reads the quarantine.
-- Args:   id (an original one); or after and upTo, the positions between which to read a page; or neither
-- Result: {"OK", count, position of the newest, {{position, fields}, ...}}
--#include group/include/layout
--#include group/include/dead

local letters = {}
if args.id then
  letters = {findQuarantined(args.id) or nil}
elseif args.upTo then
  letters = readRange(K.quarantine, args.after, args.upTo, 100)
end
local newest = redis.call("XREVRANGE", K.quarantine, "+", "-", "COUNT", 1)[1]
return {"OK", size("XLEN", K.quarantine), newest and newest[1] or "0-0", letters}
