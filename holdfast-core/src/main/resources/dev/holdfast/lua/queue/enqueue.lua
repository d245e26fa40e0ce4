-- Adds jobs. State: none -> ready, delayed or blocked.
-- It has no flags, so a full Redis refuses it at its first write, yet still answers a repeat from the record.
-- Args:   largest (record size); options, unless every job is plain: for each job its priority, delay or runAt, and
--         unique, replace and hold. The records follow as ARGV[2] onwards.
-- Result: {"OK", first sequence number, {position, outcome, id, ...} for the jobs that were not added}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include queue/include/current
--#include common/marked
--#include queue/include/unique

local jobCount = #ARGV - 1
local first = reserve(jobCount)
local listed, records, notAdded = {}, {}, {}
noteLargest(args.largest)
-- The first write must be one that a full Redis refuses.
if args.options then saveMeta() end

local function enqueueWithNote(position, id, record, options)
  local due = options.delay and dueIn(options.delay) or (options.runAt or 0) > now and options.runAt or nil
  local note = {priority = options.priority, due = due, unique = options.unique, hold = options.hold}
  if not note.unique then
    add("HSET", K.jobs, id, record)
    return place(id, note)
  end
  local outcome, holder = enqueueUnique(id, record, note, options.replace)
  if outcome then
    for _, value in ipairs({position, outcome, holder}) do notAdded[#notAdded + 1] = value end
  end
end

local allOptions, aging, listedCount = args.options, meta.aging, 0
for i = 1, jobCount do
  local id, options = jobId(first + i - 1), allOptions and allOptions[i]
  if aging or options and next(options) then
    enqueueWithNote(i - 1, id, ARGV[i + 1], options or {})
  else
    listedCount = listedCount + 1
    listed[listedCount], records[2 * listedCount - 1], records[2 * listedCount] = id, id, ARGV[i + 1]
  end
end
if listedCount > 0 then
  redis.call("HSET", K.jobs, unpack(records))
  redis.call("RPUSH", K.ready, unpack(listed))
  wake()
end

markAdded()
count("enqueued", jobCount - #notAdded / 3)
finish()
return remember({"OK", first, notAdded})
