#!lua flags=allow-oom
-- Creates the queue if it is new, and stores options. Each option has a value from code and an operator's override, and
-- the one in force is stored under the bare name. "" means off.
-- Args:   code, override (values by option); unset (options whose override goes);
--         restore (values from code, for the options that have none: the queue may have been flushed)
-- Result: {"OK", revision, {option, value, ...} in force}, or {"REFUSED", reason, count} with nothing written
-- Resend: safe
--#include queue/include/layout
--#include common/wake
--#include queue/include/options

local function inForce(name)
  local value = meta["override:" .. name] or meta["code:" .. name]
  return value ~= "" and value or nil
end

local function processingList(from)
  return from and cjson.decode(from).processing
end

-- Ranks are stored, so a rule for working them out can change only while no stored rank depends on it.
local function objection()
  local ranked = size("ZCARD", K.ranked)
  local ready = ranked + size("LLEN", K.ready) - size("SCARD", K.tombstones)
  local prioritised = ranked - redis.call("ZCOUNT", K.ranked, 0, 0)
  if inForce("aging") and inForce("from") then return "AGING_WITH_PLAIN_KEYS", 0 end
  if inForce("aging") ~= meta.aging and ready > 0 then return "AGING_WITH_READY_JOBS", ready end
  if inForce("highestFirst") ~= meta.highestFirst and prioritised > 0 then
    return "DIRECTION_WITH_RANKED_JOBS", prioritised
  end
  if processingList(inForce("from")) ~= processingList(meta.from) and present[K.mirrored] and present[K.claims] then
    return "PROCESSING_LIST_IN_USE", number("active")
  end
end

-- The counters of a queue whose `meta` was deleted start again from the jobs that it holds.
local function create()
  local stored, elsewhere = size("HLEN", K.jobs), size("LLEN", K.ready) - size("SCARD", K.tombstones)
  for _, key in ipairs({K.ranked, K.suspects, K.delayed, K.blocked, K.dead}) do
    elsewhere = elsewhere + size("ZCARD", key)
  end
  set("format", FORMAT)
  set("enqueued", stored + number("completed") + number("removed"))
  set("active", stored - elsewhere)
  -- The size of the stored records is unknown, so each is measured until the queue has been empty.
  set("largest", CALL_BYTES)
end

for name, value in pairs(args.code or {}) do set("code:" .. name, value) end
for name, value in pairs(args.override or {}) do set("override:" .. name, value) end
for _, name in ipairs(args.unset or {}) do set("override:" .. name, nil) end

local restored = {}
for name, value in pairs(args.restore or {}) do
  if not meta["code:" .. name] then
    restored[#restored + 1] = name
    set("code:" .. name, value)
  end
end
if #restored > 0 and objection() then
  -- Work must go on, even if it cannot be under the old options.
  for _, name in ipairs(restored) do set("code:" .. name, nil) end
end

local reason, jobs = objection()
if reason then return {"REFUSED", reason, jobs} end

local revised = not meta.format or not meta.revision
if not meta.format then create() end
for _, name in ipairs(OPTIONS) do
  if meta[name] ~= inForce(name) then
    set(name, inForce(name))
    revised = true
  end
end
if revised then
  set("revision", digits(reserve(1)))
  wake()
end
finish()
return {"OK", meta.revision, optionsInForce()}
