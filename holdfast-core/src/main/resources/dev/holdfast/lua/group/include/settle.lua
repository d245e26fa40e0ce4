-- Applies what an owner decided about its entries.
-- Args: refs and deliveries; lowest and highest of their ids; verdicts, by position, for those that did not complete;
--       copies, if any ref names one in the `requeued` stream
--#include common/wake
--#include group/include/holding
--#include group/include/quarantine

local function applyVerdict(ref, deliveries, verdict)
  local note = readNote(ref)
  note.alone = nil
  if noteVerdict(note, verdict) then return quarantine(ref, note, deliveries, verdict.cause) end
  if not handTo(WAITING, ref) then return end
  writeNote(ref, note)
  if note.suspect then lineUp(K.suspects, ref) else delayUntil(note.due or now, ref) end
end

local function complete(ids)
  if #ids == 0 then return end
  count("acknowledged", redis.call("XACK", K.stream, args.group, unpack(ids)))
  if present[K.notes] then redis.call("HDEL", K.notes, unpack(ids)) end
end

-- Returns the positions, from 0, of the entries that the consumer no longer owned.
local function settle()
  if not args.verdicts and not args.copies and surelyOwnsAll() then
    complete(args.refs)
    noteHeld(-#args.refs)
    return {}
  end
  local refused, completed = {}, {}
  for i, owned in ipairs(checkOwner()) do
    local ref, verdict = args.refs[i], args.verdicts and args.verdicts[tostring(i - 1)]
    local inTopic = locate(ref) == K.stream
    if owned and inTopic then noteHeld(-1) end
    if not owned then
      refused[#refused + 1] = i - 1
      -- Another client may have acknowledged it.
      if not lookUp(ref) then redis.call("HDEL", K.notes, ref) end
    elseif verdict and verdict.action ~= "SKIP" then
      applyVerdict(ref, deliveriesAt(i), verdict)
    else
      if verdict then count("duplicatesSkipped", 1) end
      if inTopic then
        completed[#completed + 1] = ref
      else
        acknowledge(ref)
        count("acknowledged", 1)
      end
    end
  end
  complete(completed)
  return refused
end
