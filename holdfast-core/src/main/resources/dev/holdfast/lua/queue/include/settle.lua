-- Applies what an owner decided about its jobs.
--#include queue/include/claims
--#include queue/include/mirror
--#include queue/include/upkeep

-- Adds the job to `superseded` if it gives way to its successor.
local function applyVerdict(id, verdict, superseded)
  if verdict.action == "CANCEL" or isCancelling(id) then return endJobs({id}, "cancelled") end
  local note = readNote(id)
  if hasSuccessor(id, note) then
    superseded[#superseded + 1] = id
    return endJobs({id}, "superseded")
  end
  if noteVerdict(note, verdict) then return bury(id, note, verdict.cause) end
  if verdict.cause then add("HSET", K.causes, id, verdict.cause) end
  note.progress, note.progressMessage = nil, nil
  note.entered = turnOfThisCall()
  place(id, note)
end

-- The results that handlers have set follow the arguments, in the order of the ids in args.results.
local function resultsById()
  if not args.results then return nil end
  local results = {}
  for i, id in ipairs(args.results) do results[id] = ARGV[i + 1] end
  return results
end

-- Each entry has a `claim` token, its `ids`, and `verdicts` by id for those that did not simply complete. Returns the
-- token and id of each job that its claim no longer held, and the ids of those that were superseded.
local function settle(entries)
  local refused, superseded, completed = {}, {}, {}
  for _, entry in ipairs(entries) do
    local owned = takeSettled(entry, refused)
    leaveProcessing(owned)
    local verdicts = entry.verdicts
    for i = 1, #owned do
      local verdict = verdicts and verdicts[owned[i]]
      if verdict and verdict.action ~= "SKIP" then
        applyVerdict(owned[i], verdict, superseded)
      else
        if verdict then count("duplicatesSkipped", 1) end
        completed[#completed + 1] = owned[i]
      end
    end
  end
  endJobs(completed, "completed", resultsById())
  if #entries > 0 then trimKept() end
  return refused, superseded
end
