#!lua flags=allow-oom
-- Drops the markers of items that will never be offered again, from every chunk. State: reserved or added -> none.
-- Args:   the markers, as chunks.lua takes them
-- Result: {"OK"}
-- Resend: safe, since a marker is never used for another item

local refusal = Store.open()
if refusal then return refusal end

local released
for _, name in ipairs(Chunks.overlappingChunks()) do
  local added, reserved = Chunks.readChunk(name)
  if added == Chunks.offered then
    Chunks.writeChunk(name, "", reserved)
  else
    released = released or Chunks.setOf(Chunks.offered)
    Chunks.writeChunk(name, Chunks.without(added, released), Chunks.without(reserved, released))
  end
end
return {"OK"}
