-- Adds jobs. State: none -> ready, delayed or blocked.
-- It has no flags, so a full Redis refuses it at its first write, yet still answers a repeat from the record.
-- Args:   largest (record size); options (see admit.lua) for each job, unless every job is plain. The records follow
--         as ARGV[2] onwards.
-- Result: {"OK", first sequence number, {position, outcome, id, ...} for the jobs that were not added}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include queue/include/current
--#include common/marked
--#include queue/include/admit

local jobCount = #ARGV - 1
local first = reserve(jobCount)
local listed, records, notAdded = {}, {}, {}
noteLargest(args.largest)
-- The first write must be one that a full Redis refuses.
if args.options or present[K.expiring] then saveMeta() end
if meta.maxLength then dropExpired() end
-- Jobs that expire here leave outcomes, and there may be no worker to clear those away.
if present[K.expiring] then trimKept() end

local allOptions, aging, limited, listedCount, taken = args.options, meta.aging, meta.maxLength, 0, jobCount
for i = 1, jobCount do
  local id, options = jobId(first + i - 1), allOptions and allOptions[i]
  local outcome, holder
  if i > taken then
    outcome = "FULL"
  elseif aging or options and next(options) then
    outcome, holder = admit(id, ARGV[i + 1], options or {})
  elseif limited and not takePlace() then
    outcome = "FULL"
  else
    listedCount = listedCount + 1
    listed[listedCount], records[2 * listedCount - 1], records[2 * listedCount] = id, id, ARGV[i + 1]
  end
  if outcome then
    -- A relay offers again all that follows a refusal, so none of that may be taken.
    if outcome == "FULL" and args.marked then taken = math.min(taken, i - 1) end
    for _, value in ipairs({i - 1, outcome, holder or ""}) do notAdded[#notAdded + 1] = value end
  end
end
if listedCount > 0 then
  redis.call("HSET", K.jobs, unpack(records))
  redis.call("RPUSH", K.ready, unpack(listed))
  wake()
end

markAdded(taken)
count("enqueued", jobCount - #notAdded / 3)
finish()
return remember({"OK", first, notAdded})
