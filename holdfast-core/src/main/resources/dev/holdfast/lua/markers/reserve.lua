-- Reserves markers as a lot, taking them from any earlier one. State: none or reserved -> reserved.
-- An item is only added under its reservation. So a relay that wakes after another has moved its items and released
-- their markers finds nothing reserved, and adds nothing.
-- It has no flags, since a full Redis would refuse the items anyway.
-- Args:   lot (its name), and the markers as lots.lua takes them
-- Result: {"OK", the markers whose items have already been added}
-- Resend: numbered
--#include markers/include/layout
--#include common/call
if earlierAnswer then return answerAgain() end
--#include markers/include/lots

local wanted, found = nil, {}
for _, name in ipairs(overlappingLots()) do
  wanted = wanted or setOf(offered)
  local added, reserved = readLot(name)
  for marker in string.gmatch(added, "(%S+) ") do
    if wanted[marker] then found[#found + 1] = marker end
  end
  writeLot(name, added, without(reserved, wanted))
end
-- A copy of this call that outlived its record must not make the lot forget what it has added since.
local addedSince = readLot(args.lot)
writeLot(args.lot, addedSince, without(offered, setOf(table.concat(found, " ") .. " ")))
return remember({"OK", found})
