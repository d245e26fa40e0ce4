-- Applies what an owner decided about its entries.
-- Args: refs and deliveries; lowest and highest of their ids; verdicts, by position, for those that did not complete;
--       copies, if any ref names one in the `requeued` stream

-- An entry that never started goes before all others, and among its like in the order of the stream. So its score is
-- below zero, and grows with its id.
local function placeAtFront(ref)
  local millis, sequence = string.match(ref, "(%d+)-(%d+)")
  return math.min(millis - 2 ^ 42, -2) + math.min(sequence, 2047) / 2048
end

local function applyVerdict(ref, deliveries, verdict)
  local note = Notes.readNote(ref)
  note.alone = nil
  if Notes.noteVerdict(note, verdict) then return Quarantine.quarantine(ref, note, deliveries, verdict.cause) end
  if not Pending.assignTo(Pending.WAITING, ref) then return end
  Notes.writeNote(ref, note)
  if note.suspect then return Pending.appendWaiting(K.suspects, ref) end
  Wake.delayUntil(verdict.action == "GIVE_BACK" and placeAtFront(ref) or note.due or now, ref)
end

local function complete(ids)
  if #ids == 0 then return end
  Store.count("acknowledged", redis.call("XACK", K.stream, args.group, unpack(ids)))
  if present[K.notes] then redis.call("HDEL", K.notes, unpack(ids)) end
end

-- Returns the positions, from 0, of the entries that the consumer no longer owned.
function Settle.settle()
  if not args.verdicts and not args.copies and Holding.surelyOwnsAll() then
    complete(args.refs)
    Holding.noteHeld(-#args.refs)
    return {}
  end
  local refused, completed = {}, {}
  for i, owned in ipairs(Pending.checkOwner()) do
    local ref, verdict = args.refs[i], args.verdicts and args.verdicts[tostring(i - 1)]
    local inTopic = Pending.locate(ref) == K.stream
    if owned and inTopic then Holding.noteHeld(-1) end
    if not owned then
      refused[#refused + 1] = i - 1
      -- Another client may have acknowledged it.
      if not Pending.lookUp(ref) then redis.call("HDEL", K.notes, ref) end
    elseif verdict and verdict.action ~= "SKIP" then
      applyVerdict(ref, Pending.deliveriesAt(i), verdict)
    else
      if verdict then Store.count("duplicatesSkipped", 1) end
      if inTopic then
        completed[#completed + 1] = ref
      else
        Pending.acknowledge(ref)
        Store.count("acknowledged", 1)
      end
    end
  end
  complete(completed)
  return refused
end
