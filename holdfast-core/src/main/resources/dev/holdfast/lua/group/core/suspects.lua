-- Gives a consumer suspects. See lib/halving.lua.

-- Returns the size that their group may have.
function Suspects.takeSuspects()
  local refs = present[K.suspects] and Util.upTo(K.suspects, "+inf", args.want) or {}
  local notes = #refs > 0 and Notes.readNotes(refs) or {}
  local joining, size = Halving.fit(notes, args.suspects.size)
  for i = 1, joining do
    if Take.room() == 0 then break end
    notes[i].splitFrom, notes[i].alone = size, size == 1 or nil
    Take.takeWaiting(K.suspects, refs[i], notes[i])
  end
  return size
end
