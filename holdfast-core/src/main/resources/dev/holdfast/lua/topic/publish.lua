-- Adds entries, and trims by the retention rules.
-- It has no flags, so a full Redis refuses it at its first write, yet still answers a repeat from the record.
-- Args:   largest (entry size); lengths: for each entry, how many of ARGV[2] onwards are its fields and values
-- Result: {"OK", ids}; or {"STALE"} if the topic is new, after which the client runs configure.lua and calls again
-- Resend: numbered

local early = Store.open() or Calls.replayDurably()
if early then return early end
if not meta.format then return {"STALE"} end
local refusal = Marking.checkReserved() or meta.retention and permit(Retention.applyRetention)
if refusal then return refusal end

local ids, from = {}, 2
for i, length in ipairs(args.lengths) do
  ids[i] = Store.add("XADD", K.stream, "*", unpack(ARGV, from, from + length - 1))
  from = from + length
end
Marking.markAdded(#ids)
-- Readers size their steps by this. It is forgotten once a stream has been emptied.
if args.largest > Store.number("largest") or redis.call("XLEN", K.stream) == #ids then
  Store.set("largest", args.largest)
end
-- Recorded first, so that the entries are never added twice, whatever becomes of the trimming.
local answer = Calls.remember({"OK", ids})
Retention.applyRetention()
Store.saveMeta()
return answer
