-- The queue's plain keys. They belong to the user, so one of the wrong type is reported and passed over, and the rest
-- of the queue goes on.

local plain = meta.from and cjson.decode(meta.from)

-- Each is {key, actual type, expected type}.
local misfits = {}

local function usable(key, expected)
  local actual = redis.call("TYPE", key).ok
  if actual == expected or actual == "none" then return true end
  misfits[#misfits + 1] = {key, actual, expected}
  return false
end

local sources, processing = {}, nil
if plain then
  for i = 1, #plain.keys do
    local key = KEYS[#types + i]
    if usable(key, plain.type) then sources[#sources + 1] = key end
  end
  if plain.processing then
    processing = KEYS[#types + #plain.keys + 1]
    if not usable(processing, "list") then sources, processing = {}, nil end
  end
end

-- Returns a job record for an item. JobRecord.java describes the format.
local function plainRecord(item, source, score)
  local scoreField = score and struct.pack(">BI4c0", 6, #score, score) or ""
  return "\1" .. args.salt .. struct.pack(">BI4c0", 5, #source, source) .. scoreField .. "\0" .. item
end
