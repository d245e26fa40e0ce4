#!lua flags=allow-oom
-- Makes jobs of the items that other consumers left in the processing list. State: none -> ready.
-- A list keeps no times, so this goes in rounds, a page a call, from the oldest end. One sweep marks the items that are
-- not ours. After `adoptAfter`, a second sweep adopts the marked ones that are still there.
-- Args:   salt
-- Result: {"OK", jobs adopted, the time until another pass has work, or -1 if none is known}
-- Resend: safe. An item leaves the list in the step that adopts it.

local refusal = Store.open() or Store.checkRevision()
if refusal then return refusal end
PlainKeys.open()

local PAGE = 100
local plain, processing = args.plain, PlainKeys.found.processing

if not (processing and plain.adoptAfter) then return {"OK", 0, -1} end

local function startOver()
  redis.call("UNLINK", K.strays)
  present[K.strays] = nil
  Store.set("markedAt", nil)
  Store.set("adoptCursor", nil)
  Store.set("adoptFrom", processing)
end

if meta.adoptFrom ~= processing then startOver() end
local wait = meta.markedAt and Store.number("markedAt") + plain.adoptAfter - now or 0
if wait > 0 then return {"OK", 0, wait} end

-- The same bytes may be both running here and left by someone else.
local function isForeign(item, hash)
  local ours = tonumber(redis.call("HGET", K.mirrored, hash))
  return not ours or redis.call("LPOS", processing, item, "RANK", -(ours + 1), "MAXLEN", 2000)
end

-- Each of these two returns whether it took the item out of the list.
local function mark(item, hash)
  if isForeign(item, hash) then Store.add("HINCRBY", K.strays, hash, 1) end
  return false
end

local function adopt(item, hash)
  if (tonumber(redis.call("HGET", K.strays, hash)) or 0) == 0 or not isForeign(item, hash) then return false end
  redis.call("HINCRBY", K.strays, hash, -1)
  redis.call("LREM", processing, -1, item)
  Waiting.place(PlainIntake.storeItem(item, PlainKeys.found.sources[1] or processing))
  return true
end

local visit = meta.markedAt and adopt or mark
local cursor, adopted, bytes = Store.number("adoptCursor"), 0, 0
for _ = 1, PAGE do
  local item = redis.call("LINDEX", processing, -1 - cursor)
  if not item then
    wait = -1
    break
  end
  if visit(item, redis.sha1hex(item)) then adopted = adopted + 1 else cursor = cursor + 1 end
  wait, bytes = 0, bytes + #item
  if bytes >= CALL_BYTES then break end
end

if wait == 0 then
  Store.set("adoptCursor", cursor)
elseif visit == mark and present[K.strays] then
  wait = plain.adoptAfter
  Store.set("markedAt", now)
  Store.set("adoptCursor", nil)
else
  startOver()
end
Wake.finish()
return {"OK", adopted, wait}
