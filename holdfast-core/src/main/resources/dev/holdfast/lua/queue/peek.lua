#!lua flags=no-writes
-- Reads the leading members of the partition's sorted sets, so that the client can pick across slots.
-- Args:   want (the most to read of each)
-- Result: {"OK", for each key the ranks of its members that are due, the time until another is due or -1}

local refusal = Store.open()
if refusal then return refusal end
PlainKeys.open()

local plain, found = args.plain, PlainKeys.found
local room, _, limitEndsIn = Limits.roomToClaim()
local want, heads, bytes = math.min(args.want, room), {}, 0
for i = 1, plain and plain.sources or 0 do
  local key, ranks = KEYS[DECLARED_KEYS + i], {}
  while found.isSource[key] and #ranks < want and (bytes < CALL_BYTES or #ranks == 0) do
    local rank, member = PlainKeys.rankAt(key, #ranks)
    if not rank then break end
    ranks[#ranks + 1], bytes = string.format("%.17g", rank), bytes + #member
  end
  heads[i] = ranks
end
return {"OK", heads, limitEndsIn or found.untilDue or -1}
