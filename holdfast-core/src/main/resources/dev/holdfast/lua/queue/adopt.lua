#!lua flags=allow-oom
-- Makes jobs of the items that other consumers left in the processing list. State: none -> ready.
-- A list keeps no times, so this goes in rounds, a page a call, from the oldest end. One sweep marks the items that are
-- not ours. After `adoptAfter`, a second sweep adopts the marked ones that are still there.
-- Args:   salt
-- Result: {"OK", jobs adopted, the time until another pass has work, or -1 if none is known}
-- Resend: safe. An item leaves the list in the step that adopts it.
--#include queue/include/layout
--#include queue/include/current
--#include queue/include/waiting
--#include queue/include/intake

local PAGE = 100

if not (processing and plain.adoptAfter) then return {"OK", 0, -1} end

local function startOver()
  redis.call("UNLINK", K.strays)
  present[K.strays] = nil
  set("markedAt", nil)
  set("adoptCursor", nil)
  set("adoptFrom", processing)
end

if meta.adoptFrom ~= processing then startOver() end
local wait = meta.markedAt and number("markedAt") + plain.adoptAfter - now or 0
if wait > 0 then return {"OK", 0, wait} end

-- The same bytes may be both running here and left by someone else.
local function isForeign(item, hash)
  local ours = tonumber(redis.call("HGET", K.mirrored, hash))
  return not ours or redis.call("LPOS", processing, item, "RANK", -(ours + 1), "MAXLEN", 2000)
end

-- Each step returns whether it took the item out of the list.
local function mark(item, hash)
  if isForeign(item, hash) then add("HINCRBY", K.strays, hash, 1) end
  return false
end

local function adopt(item, hash)
  if (tonumber(redis.call("HGET", K.strays, hash)) or 0) == 0 or not isForeign(item, hash) then return false end
  redis.call("HINCRBY", K.strays, hash, -1)
  redis.call("LREM", processing, -1, item)
  place(storeItem(item, sources[1] or processing))
  return true
end

local step = meta.markedAt and adopt or mark
local cursor, adopted, bytes = number("adoptCursor"), 0, 0
for _ = 1, PAGE do
  local item = redis.call("LINDEX", processing, -1 - cursor)
  if not item then
    wait = -1
    break
  end
  if step(item, redis.sha1hex(item)) then adopted = adopted + 1 else cursor = cursor + 1 end
  wait, bytes = 0, bytes + #item
  if bytes >= CALL_BYTES then break end
end

if wait == 0 then
  set("adoptCursor", cursor)
elseif step == mark and present[K.strays] then
  wait = plain.adoptAfter
  set("markedAt", now)
  set("adoptCursor", nil)
else
  startOver()
end
finish()
return {"OK", adopted, wait}
