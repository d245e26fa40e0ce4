-- Adds one job to the partition, unless it is full or the job's unique key is taken. The caller counts it as enqueued.
--#include queue/include/share
--#include queue/include/unique

-- Takes up one of the places that maxLength allows, and returns whether there was one.
local placesLeft
local function takePlace()
  if not meta.maxLength then return true end
  if not placesLeft then
    local waiting = size("HLEN", K.jobs) - number("active") - size("ZCARD", K.dead)
    placesLeft = share(number("maxLength")) - waiting
  end
  placesLeft = placesLeft - 1
  return placesLeft >= 0
end

-- Gives a waiting job the record and note of a new one, whose id goes unused.
local function replace(id, key, old, unusedId, record, note)
  unseat(id, key, old)
  if not note.due and key ~= K.blocked then
    -- A job that was ready keeps its place, and one that was delayed gets that of the new one.
    note.due, note.turn = old.due, old.turn
    if old.due and old.due > now then note.due, note.turn = now, string.sub(unusedId, 1, 13) end
  end
  note.behind, note.leads = old.behind, note.order == old.order and old.leads or nil
  note.revision = note.revision or string.sub(unusedId, 1, 13)
  if old.leads and not note.leads then passOn({old.order}) end
  if old.expires then redis.call("ZREM", K.expiring, id) end
  redis.call("HSET", K.jobs, id, record)
  redis.call("HDEL", K.causes, id)
  count("changed", 1)
  note.entered = turnOfThisCall()
  enter(id, note)
end

local function noteOf(options)
  local due = options.delay and dueIn(options.delay) or (options.runAt or 0) > now and options.runAt or nil
  if options.keep and not meta.keepsResults then set("keepsResults", 1) end
  local note = {
    priority = options.priority, due = due, unique = options.unique, hold = options.hold, order = options.order,
    expires = options.expiresAfter and (due or now) + options.expiresAfter, keep = options.keep, tick = options.tick,
    replace = options.replace,
  }
  if options.fellDueMicros and not due then
    local micros = math.min(options.fellDueMicros, nowMicros)
    note.due, note.turn = math.floor(micros / 1000), string.format("%013x", micros)
  end
  if options.past then
    for field, value in pairs(options.past) do note[field] = value end
  end
  return note
end

-- An imported job that was dead holds no key, and takes no place.
local function admitDead(id, record, note, cause)
  note.firstFailedAt, note.lastFailedAt = note.firstFailedAt or note.lastFailedAt or now, note.lastFailedAt or now
  add("HSET", K.jobs, id, record)
  bury(id, note, cause or "It was imported as dead, with no cause.")
end

-- A waiting job is about to get an imported successor. It is superseded at its claim, which a backoff must not put off.
local function endBackoff(id, note)
  if (note.due or 0) <= now then return end
  unseat(id, K.delayed, note)
  note.due, note.turn = now, nil
  enter(id, note)
end

-- `options` are as NewJob.java writes them. Returns nothing if the job was added, or else "FULL", or "KEPT" or
-- "REPLACED" and the id of the job that holds the unique key.
local function admit(id, record, options)
  local note, holder, completed = noteOf(options), false, false
  if options.dead then return admitDead(id, record, note, options.cause) end
  if note.unique then holder, completed = holderOf(note.unique) end
  if holder then
    if completed or not (options.replace or isCancelling(holder)) then return "KEPT", holder end
    -- Only an imported job brings a revision, and the queue may have a newer one.
    local imported = note.replace and note.revision
    if imported and sequenceOf(imported) <= sequenceOf(revisionOf(holder, readNote(holder))) then
      return "KEPT", holder
    end
    local key, old = waitingIn(holder)
    if key and imported and key ~= K.blocked then
      endBackoff(holder, old)
    elseif key then
      replace(holder, key, old, id, record, note)
      if options.cause then add("HSET", K.causes, holder, options.cause) end
      return "REPLACED", holder
    end
  end
  if not takePlace() then return "FULL" end
  add("HSET", K.jobs, id, record)
  if options.cause then add("HSET", K.causes, id, options.cause) end
  if note.unique then takeUniqueKey(id, note, holder) end
  enter(id, note)
end
