-- Changes the settings in force in one partition.
--#include common/wake
--#include queue/include/options
--#include queue/include/states

local function processingList(from)
  return from and cjson.decode(from).processing
end

-- Returns a refusal, or nil if the partition can take on these options.
local function objectionTo(wanted)
  if wanted.aging and wanted.from then return {"REFUSED", "AGING_WITH_PLAIN_KEYS", 0} end
  if processingList(wanted.from) ~= processingList(meta.from) and present[K.mirrored] and present[K.claims] then
    return {"REFUSED", "PROCESSING_LIST_IN_USE", number("active")}
  end
end

-- The counters of a partition whose `meta` was deleted start again from the jobs that it holds.
local function create()
  local stored = size("HLEN", K.jobs)
  set("format", FORMAT)
  set("enqueued", stored + number("completed") + number("removed"))
  set("active", stored - countNotActive())
  -- The size of the stored records is unknown, so each is measured until the queue has been empty.
  set("largest", CALL_BYTES)
end

-- Puts settings in force, creating the partition if it is new. Returns whether anything changed.
local function enact(wanted)
  local revised = not meta.format or not meta.revision
  if not meta.format then create() end
  local ranksChange = wanted.aging ~= meta.aging or wanted.highestFirst ~= meta.highestFirst
  -- The next claims work the stored ranks out again, a step at a time.
  if ranksChange and (present[K.ready] or present[K.ranked]) then set("rerank", "0") end
  for _, name in ipairs({"layout", unpack(OPTIONS)}) do
    if meta[name] ~= wanted[name] then
      set(name, wanted[name])
      revised = true
    end
  end
  if present[K.claimLog] and not (wanted.rateLimit or args.dryRun) then redis.call("UNLINK", K.claimLog) end
  -- Workers that are held back do not ask to be woken, since a new job is no news to them.
  if revised then
    set("sleepers", "1")
    wake()
  end
  return revised
end

-- Producers run this too, and most never need these commands.
if present[K.jobs] and not meta.format then
--#permit create
end
if present[K.claimLog] then
--#permit UNLINK
end
