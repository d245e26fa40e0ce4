-- Applies what an owner decided about jobs that did not simply complete.

-- Adds the job to `superseded` if it gives way to its successor.
local function applyVerdict(id, verdict, superseded)
  if verdict.action == "CANCEL" or Ending.isCancelling(id) then return Ending.endJobs({id}, "cancelled") end
  local note = Notes.readNote(id)
  if Successors.hasSuccessor(id, note) then
    superseded[#superseded + 1] = id
    return Ending.endJobs({id}, "superseded")
  end
  if Notes.noteVerdict(note, verdict) then return Dead.moveToDead(id, note, verdict.cause) end
  if verdict.cause then Store.add("HSET", K.causes, id, verdict.cause) end
  note.progress, note.progressMessage = nil, nil
  note.entered = Waiting.turnOfThisCall()
  Waiting.place(id, note)
end

-- `verdicts` are by id. Returns the jobs that are to complete.
function Verdicts.applyAll(ids, verdicts, superseded)
  local completed = {}
  for _, id in ipairs(ids) do
    local verdict = verdicts[id]
    if verdict and verdict.action ~= "SKIP" then
      applyVerdict(id, verdict, superseded)
    else
      if verdict then Store.count("duplicatesSkipped", 1) end
      completed[#completed + 1] = id
    end
  end
  return completed
end
