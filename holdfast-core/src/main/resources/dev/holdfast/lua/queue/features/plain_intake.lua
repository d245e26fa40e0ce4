-- Takes items from the plain keys and records them as jobs, in the same step.

local plain, found = args.plain, PlainKeys.found

-- Each reader returns a function that takes the next item, and gives it with its key and its score.
local function listReader()
  local key = found.sources[1]
  return function()
    if not found.processing then return redis.call(plain.popFrom == "LEFT" and "LPOP" or "RPOP", key), key end
    local item = redis.call("LMOVE", key, found.processing, plain.popFrom, "LEFT")
    if item then ProcessingList.countMirrored(item, 1) end
    return item, key
  end
end

local function pick(ranks)
  local start, best = plain.pick == "ROTATE" and Store.number("turn") or 0, nil
  for offset = 0, #found.sources - 1 do
    local i = (start + offset) % #found.sources + 1
    if ranks[i] == nil then ranks[i] = PlainKeys.rankAt(found.sources[i], 0) end
    if ranks[i] and (not best or ranks[i] < ranks[best]) then best = i end
    if best and plain.pick ~= "BEST" then break end
  end
  if best and plain.pick == "ROTATE" then Store.set("turn", best) end
  return best
end

local function popMember(key)
  local member = redis.call("ZMPOP", 1, key, plain.highestFirst and "MAX" or "MIN")[2][1]
  return member[1], key, member[2]
end

local function sortedSetReader()
  local ranks = {}
  return function()
    local i = pick(ranks)
    if not i then return false end
    ranks[i] = nil
    return popMember(found.sources[i])
  end
end

-- Where sorted sets lie in several slots, the client picks. Its `plan` has the position of each member's key.
local function plannedReader()
  local offset = 0
  return function()
    while args.plan and args.plan[offset + 1] do
      offset = offset + 1
      local key = KEYS[DECLARED_KEYS + args.plan[offset]]
      if found.isSource[key] and PlainKeys.rankAt(key, 0) then return popMember(key) end
    end
  end
end

function PlainIntake.storeItem(item, source, score)
  local id, record = Jobs.jobId(Store.reserve(1)), PlainKeys.plainRecord(item, source, score)
  Jobs.noteLargest(#record)
  Store.add("HSET", K.jobs, id, record)
  Store.count("enqueued", 1)
  return id, {itemAt = found.processing and #record - #item + 1}
end

-- Appends new jobs to `ids` until it holds `want`. Returns whether the keys ran dry.
local function takePlain(ids, want, bytes)
  if #found.sources == 0 then return true end
  local nextItem = plain.type == "list" and listReader() or plain.split and plannedReader() or sortedSetReader()
  while #ids < want and bytes < CALL_BYTES do
    local item, source, score = nextItem()
    if not item then return true end
    local id, note = PlainIntake.storeItem(item, source, score)
    -- A plan is followed even while jobs are listed, and a newer job with no note would pass for one of them.
    if note.itemAt or args.plan and present[K.ready] then Notes.writeNote(id, note) end
    ids[#ids + 1], bytes = id, bytes + #item
  end
  return false
end

-- Jobs that keep being put off must not shut the plain keys out, so after a claim that was full of them, new items get
-- a turn. A script can tell that a job without a note is active only if the list is empty when it is made.
local function isTurnOfPlainKeys()
  local head = meta.intakeOwed and not present[K.ready] and Util.lowest(K.ranked)
  return head and head ~= Jobs.idOfMember(head)
end

-- Does as Choose.choose, and fills the claim up with items once the stored jobs have run out.
function PlainIntake.chooseWithItems(want)
  if args.plan or not args.suspects and isTurnOfPlainKeys() then
    local ids = {}
    takePlain(ids, want, 0)
    if meta.intakeOwed then Store.set("intakeOwed", nil) end
    if args.plan or #ids > 0 then return {ids = ids, records = Jobs.readRecords(ids)} end
  end
  local chosen = Choose.choose(want)
  if not chosen then return nil end
  local ids, bytes = chosen.ids, 0
  ProcessingList.enterProcessing(ids)
  Store.set("intakeOwed", not chosen.dry and 1 or nil)
  if not chosen.dry then return chosen end

  for _, record in ipairs(chosen.records) do bytes = bytes + #record end
  local dry = takePlain(ids, want, bytes)
  return {ids = ids, records = Jobs.readRecords(ids), dry = dry}
end
