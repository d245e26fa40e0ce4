#!lua flags=no-writes
-- Reads the quarantine.
-- Args:   id (an original one); or after and upTo, the positions between which to read a page; or before, the
--         position below which to read a page backwards, or "" for the newest; or none of these
-- Result: {"OK", count, position of the newest, {{position, fields}, ...}}

local refusal = Group.open()
if refusal then return refusal end

local letters = {}
if args.id then
  letters = {Dead.findQuarantined(args.id) or nil}
elseif args.upTo then
  letters = Entries.readRange(K.quarantine, args.after, args.upTo, 100)
elseif args.before then
  letters = Entries.readEntries(100, function(count, previous)
    local from = previous or args.before
    return redis.call("XREVRANGE", K.quarantine, from == "" and "+" or "(" .. from, "-", "COUNT", count)
  end)
end
local newest = redis.call("XREVRANGE", K.quarantine, "+", "-", "COUNT", 1)[1]
return {"OK", Store.size("XLEN", K.quarantine), newest and newest[1] or "0-0", letters}
