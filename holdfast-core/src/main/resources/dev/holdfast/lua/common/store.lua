-- A script's keys and its `meta` hash. A layout file declares the keys, and the client reads the same file to know
-- which to pass.
--#include common/base

local FORMAT = "1"

-- K.name is a key. present[key] says that it exists, or that this script has written to it.
local K, present, types = {}, {}, {}
local meta, changed = {}, {}

local function declare(name, keyType)
  types[#types + 1] = keyType
  K[name] = KEYS[#types]
end

-- While a slot moves, a script that empties a key and touches it again can be aborted half-way. Each layout therefore
-- ends with a key that never exists, which makes Redis answer TRYAGAIN before it runs anything.
local NEVER_EXISTS = "none"

-- If it is known how many of the keys exist, the check ends at the last of them.
local function checkTypes(first, last, existing)
  existing = existing or last
  for i = first, last do
    if existing == 0 then return nil end
    local actual = redis.call("TYPE", KEYS[i]).ok
    if actual == types[i] then
      present[KEYS[i]], existing = true, existing - 1
    elseif actual ~= "none" then
      return {"WRONG_TYPE", KEYS[i], actual, types[i]}
    end
  end
end

-- How many of the keys that are often unused exist.
local unusualKeys = 0

-- Loads `meta`, the first key, and returns a refusal if the stored data is not ours to touch. Redis does not undo a
-- script that fails half-way, so every type is checked before anything is written. The keys after the first `usual`
-- belong to features that are often unused, the rarest last, and one command rules them all out.
local function openStore(usual)
  local stored = redis.pcall("HGETALL", K.meta)
  if stored.err then return checkTypes(1, 1) or stored end
  meta = byName(stored)
  if meta.format and meta.format ~= FORMAT then return {"OTHER_FORMAT", K.meta, meta.format, FORMAT} end
  if usual < #types then unusualKeys = redis.call("EXISTS", unpack(KEYS, usual + 1, #types)) end
  return checkTypes(2, usual) or checkTypes(usual + 1, #types, unusualKeys)
end

-- Runs a command that may create its key.
local function add(command, key, ...)
  present[key] = true
  return redis.call(command, key, ...)
end

local function size(command, key)
  return present[key] and redis.call(command, key) or 0
end

local function number(field)
  return tonumber(meta[field]) or 0
end

-- Changes to `meta` are gathered, and saveMeta writes them with one command. nil removes a field.
local function set(field, value)
  meta[field], changed[field] = value, true
end

local function count(field, by)
  if by ~= 0 then set(field, number(field) + by) end
end

local function saveMeta()
  local fields = {}
  for field in pairs(changed) do
    local value = meta[field]
    if value == nil then
      redis.call("HDEL", K.meta, field)
    else
      fields[#fields + 1] = field
      fields[#fields + 1] = type(value) == "number" and digits(value) or value
    end
  end
  if #fields > 0 then redis.call("HSET", K.meta, unpack(fields)) end
  changed = {}
end

-- Returns the first of `n` numbers that have never been used. They follow the clock, so they do not start again after
-- a flush or a failover.
local function reserve(n)
  local first = math.max(number("sequence") + 1, nowMicros)
  set("sequence", first + n - 1)
  return first
end
