-- Markers are kept a chunk at a time, so that a relay that meets no other costs Redis nothing for each marker.
-- A chunk's name is its lowest marker, its highest and a ticket, with spaces between. Its value is the markers whose
-- items have been added, a newline, and those that it has reserved. In such a list, a space follows each marker.
-- Args:   lowest, highest; the list of markers follows as ARGV[2]

Chunks.offered = ARGV[2]

-- Lua's own comparison goes by the server's locale.
local function isBefore(a, b)
  for i = 1, math.min(#a, #b) do
    local difference = string.byte(a, i) - string.byte(b, i)
    if difference ~= 0 then return difference < 0 end
  end
  return #a < #b
end

-- Returns the names of the chunks that may hold any of the call's markers.
function Chunks.overlappingChunks()
  local names = {}
  for _, name in ipairs(redis.call("HKEYS", K.markers)) do
    local lowest, highest = string.match(name, "^(%S+) (%S+) ")
    if lowest and not (isBefore(highest, args.lowest) or isBefore(args.highest, lowest)) then
      names[#names + 1] = name
    end
  end
  return names
end

-- Returns what a chunk has added, and what it has reserved.
function Chunks.readChunk(name)
  local chunk = redis.call("HGET", K.markers, name) or "\n"
  local divide = string.find(chunk, "\n", 1, true)
  return string.sub(chunk, 1, divide - 1), string.sub(chunk, divide + 1)
end

function Chunks.writeChunk(name, added, reserved)
  if added == "" and reserved == "" then
    redis.call("HDEL", K.markers, name)
  else
    redis.call("HSET", K.markers, name, added .. "\n" .. reserved)
  end
end

function Chunks.setOf(list)
  local markers = {}
  for marker in string.gmatch(list, "(%S+) ") do markers[marker] = "" end
  return markers
end

-- A set maps its markers to "", which gsub puts in their place.
function Chunks.without(list, markers)
  return next(markers) and string.gsub(list, "(%S+) ", markers) or list
end
