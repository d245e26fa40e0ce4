-- Finds the job that crashes workers, by halving. Suspects run together, with nothing else in their worker. Those that
-- end are cleared, and those that are in a crash run again with at most half as many. Only a lone one is blamed.
--
-- A group of suspects may take several calls, to several partitions or sources, so the caller says how large it means
-- the group to be, and each call may lower that. The size is noted when a suspect is taken, and not when it is rescued.
-- So the halving holds whichever version of Holdfast does the rescue.
-- Args: suspects, with `size` (the most that the group may have) and `held` (how many it has already)

local function largestGroupFor(note)
  if note.crashesAlone then return 1 end
  return note.splitFrom and math.max(math.floor(note.splitFrom / 2), 1) or math.huge
end

-- Takes the notes of the next suspects. Returns how many of them join the group, and the size that it may then have.
function Halving.fit(notes, size)
  for i, note in ipairs(notes) do
    local lowered = math.min(size, largestGroupFor(note))
    if args.suspects.held + i > lowered then return i - 1, size end
    size = lowered
  end
  return #notes, size
end
