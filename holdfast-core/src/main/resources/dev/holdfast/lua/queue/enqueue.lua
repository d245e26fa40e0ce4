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
--#include common/wake
--#include queue/include/jobs

local jobCount = #ARGV - 1
local first = reserve(jobCount)
local ids, listed, records, notAdded, taken = jobIds(first, jobCount), {}, {}, {}, jobCount
noteLargest(args.largest)

if not (args.options or meta.aging or meta.maxLength) then
  local values = ARGV
  for i = 1, jobCount do
    records[2 * i - 1] = ids[i]
    records[2 * i] = values[i + 1]
  end
  listed = ids
else
  -- It is included here so that plain jobs do not pay for building its functions.
--#include queue/include/admit
--#include queue/include/permit_options
  -- The first write must be one that a full Redis refuses.
  if args.options or present[K.expiring] then saveMeta() end
  if meta.maxLength then dropExpired() end
  -- Jobs that expire here leave outcomes, and there may be no worker to clear those away.
  if present[K.expiring] then trimKept() end

  for i = 1, jobCount do
    local id, options = ids[i], args.options and args.options[i] or {}
    local outcome, holder = "FULL", nil
    if i <= taken and (meta.aging or next(options)) then
      outcome, holder = admit(id, ARGV[i + 1], options)
    elseif i <= taken and takePlace() then
      listed[#listed + 1], records[#records + 1], records[#records + 2] = id, id, ARGV[i + 1]
      outcome = nil
    end
    if outcome then
      -- A relay offers again all that follows a refusal, so none of that may be taken.
      if outcome == "FULL" and args.marked then taken = math.min(taken, i - 1) end
      for _, value in ipairs({i - 1, outcome, holder or ""}) do notAdded[#notAdded + 1] = value end
    end
  end
end
if #listed > 0 then
  redis.call("HSET", K.jobs, unpack(records))
  redis.call("RPUSH", K.ready, unpack(listed))
  wake()
end

markAdded(taken)
count("enqueued", jobCount - #notAdded / 3)
finish()
return remember({"OK", first, notAdded})
