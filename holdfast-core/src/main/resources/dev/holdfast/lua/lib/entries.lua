-- Helpers for stream entries, each of which is {id, {field, value, ...}}.

-- The bytes of the entries that this call has read.
local bytesRead = 0

function Entries.canReadMore()
  return bytesRead < CALL_BYTES
end

function Entries.countBytes(fields)
  local bytes = 0
  for i = 1, #fields do bytes = bytes + #fields[i] end
  bytesRead = bytesRead + bytes
  return bytes
end

-- Reads up to `want` entries through read(count, id of the last one read), and also returns whether they ran out.
-- Sizes are unknown until read, so the pages start small and are sized by the largest entry known. Large entries that
-- come with no such warning can take a call past its bytes, by at most one page.
function Entries.readEntries(want, read, largest)
  local entries, taken, page = {}, 0, 4
  largest = largest or 1
  while taken < want and bytesRead < CALL_BYTES do
    page = math.min(page, want - taken, math.ceil((CALL_BYTES - bytesRead) / largest))
    local chunk = read(page, taken > 0 and entries[taken][1] or nil)
    for i = 1, #chunk do
      local bytes = Entries.countBytes(chunk[i][2])
      if bytes > largest then largest = bytes end
      entries[taken + i] = chunk[i]
    end
    taken = taken + #chunk
    if #chunk < page then return entries, true end
    page = math.min(page * 4, 64)
  end
  return entries, false
end

-- Reads the entries after one id, or from the start, up to and including another.
function Entries.readRange(stream, after, last, want)
  return Entries.readEntries(want, function(count, previous)
    local from = previous or after
    return redis.call("XRANGE", stream, from and "(" .. from or "-", last, "COUNT", count)
  end)
end

function Entries.firstIdAfter(stream, id)
  local entry = redis.call("XRANGE", stream, "(" .. id, "+", "COUNT", 1)[1]
  return entry and entry[1]
end

-- The two parts of an id are too large for Lua's numbers, so they are compared as digits.
function Entries.idBelow(a, b)
  local aTime, aSequence = string.match(a, "(%d+)-(%d+)")
  local bTime, bSequence = string.match(b, "(%d+)-(%d+)")
  if aTime == bTime then aTime, bTime = aSequence, bSequence end
  return #aTime < #bTime or #aTime == #bTime and aTime < bTime
end

function Entries.groupsOf(stream)
  local groups = present[stream] and redis.call("XINFO", "GROUPS", stream) or {}
  for i, group in ipairs(groups) do groups[i] = Util.byName(group) end
  return groups
end

function Entries.lowestPending(stream, group)
  local first = redis.call("XPENDING", stream, group, "-", "+", 1)[1]
  return first and first[1]
end
