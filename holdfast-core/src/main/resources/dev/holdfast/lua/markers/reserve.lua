-- Reserves markers as a chunk, taking them from any earlier one. State: none or reserved -> reserved.
-- An item is only added under its reservation. So a relay that wakes after another has moved its items and released
-- their markers finds nothing reserved, and adds nothing.
-- It has no flags, since a full Redis would refuse the items anyway.
-- Args:   lot (the chunk's name), and the markers as chunks.lua takes them
-- Result: {"OK", the markers whose items have already been added}
-- Resend: numbered

local early = Store.open() or Calls.replayDurably()
if early then return early end

local wanted, found = nil, {}
for _, name in ipairs(Chunks.overlappingChunks()) do
  wanted = wanted or Chunks.setOf(Chunks.offered)
  local added, reserved = Chunks.readChunk(name)
  for marker in string.gmatch(added, "(%S+) ") do
    if wanted[marker] then found[#found + 1] = marker end
  end
  Chunks.writeChunk(name, added, Chunks.without(reserved, wanted))
end
-- A copy of this call that outlived its record must not make the chunk forget what it has added since.
local addedSince = Chunks.readChunk(args.lot)
Chunks.writeChunk(args.lot, addedSince, Chunks.without(Chunks.offered, Chunks.setOf(table.concat(found, " ") .. " ")))
return Calls.remember({"OK", found})
