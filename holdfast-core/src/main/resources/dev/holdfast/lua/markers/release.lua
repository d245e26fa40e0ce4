#!lua flags=allow-oom
-- Drops the markers of items that will never be offered again, from every lot. State: reserved or added -> none.
-- Args:   the markers, as lots.lua takes them
-- Result: {"OK"}
-- Resend: safe, since a marker is never used for another item
--#include markers/include/layout
--#include markers/include/lots

local released
for _, name in ipairs(overlappingLots()) do
  local added, reserved = readLot(name)
  if added == offered then
    writeLot(name, "", reserved)
  else
    released = released or setOf(offered)
    writeLot(name, without(added, released), without(reserved, released))
  end
end
return {"OK"}
