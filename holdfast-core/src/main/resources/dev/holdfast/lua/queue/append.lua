-- Does as enqueue.lua for jobs with no options, on a queue with no aging and no maxLength, which the client knows from
-- the revision. It can come to only a quarter of the keys, and each key that a call declares has its cost.
-- State:  none -> ready.
-- It has no flags, so a full Redis refuses it at its first write, yet still answers a repeat from the record.
-- Args:   largest (record size). The records follow as ARGV[2] onwards.
-- Result: {"OK", first sequence number, nil}
-- Resend: numbered

local early = Store.open(3) or Calls.replayDurably() or Store.checkRevision()
  or args.marked and Marking.checkReserved()
if early then return early end

local values, jobCount = ARGV, #ARGV - 1
local first = Store.reserve(jobCount)
local ids, records = Jobs.jobIds(first, jobCount), {nil, nil}
for i = 1, jobCount do records[2 * i - 1], records[2 * i] = ids[i], values[i + 1] end
Jobs.noteLargest(args.largest)
Jobs.list(ids, records)

if args.marked then Marking.markAdded(jobCount) end
Store.count("enqueued", jobCount)
Wake.finish()
return Calls.remember({"OK", first, false})
