-- Adds entries, and trims by the retention rules.
-- It has no flags, so a full Redis refuses it at its first write, yet still answers a repeat from the record.
-- Args:   largest (entry size); lengths: for each entry, how many of ARGV[2] onwards are its fields and values
-- Result: {"OK", ids}; or {"STALE"} if the topic is new, after which the client runs configure.lua and calls again
-- Resend: numbered
--#include topic/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
if not meta.format then return {"STALE"} end
--#include common/marked
--#include topic/include/retention

if meta.retention then
--#permit applyRetention
end

local ids, from = {}, 2
for i, length in ipairs(args.lengths) do
  ids[i] = add("XADD", K.stream, "*", unpack(ARGV, from, from + length - 1))
  from = from + length
end
markAdded(#ids)
-- Readers size their steps by this. It is forgotten once a stream has been emptied.
if args.largest > number("largest") or redis.call("XLEN", K.stream) == #ids then set("largest", args.largest) end
-- Recorded first, so that the entries are never added twice, whatever becomes of the trimming.
local answer = remember({"OK", ids})
applyRetention()
saveMeta()
return answer
