-- The keys of a partition, and then those that only its schedules need. Other scripts see only `ticks`.
--#include queue/include/layout

declare("schedules", "hash")     -- name -> entry: when it ticks, its policies and options, and how far it has come
declare("templates", "hash")     -- name -> the record that each of its jobs is a copy of

local misfit = checkTypes(#types - 1, #types)
if misfit then return misfit end

local function readEntry(name)
  local text = redis.call("HGET", K.schedules, name)
  return text and cjson.decode(text)
end

-- `due` is when to look at the schedule again: its next tick, unless that has to wait.
local function writeEntry(name, entry, due)
  local text = cjson.encode(entry)
  add("HSET", K.schedules, name, text)
  add("ZADD", K.ticks, due, name)
  return text
end

-- Returns whether there was anything to remove.
local function removeEntry(name)
  return redis.call("HDEL", K.schedules, name) + redis.call("HDEL", K.templates, name)
      + redis.call("ZREM", K.ticks, name) > 0
end
