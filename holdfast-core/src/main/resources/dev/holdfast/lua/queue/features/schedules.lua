-- Reads and writes the entries of schedules. The scripts of a queue see only `ticks`, and their replies say when the
-- next is due, so consumers need no call to ask.

function Schedules.readEntry(name)
  local text = redis.call("HGET", K.schedules, name)
  return text and cjson.decode(text)
end

-- `due` is when to look at the schedule again: its next tick, unless that has to wait.
function Schedules.writeEntry(name, entry, due)
  local text = cjson.encode(entry)
  Store.add("HSET", K.schedules, name, text)
  Store.add("ZADD", K.ticks, due, name)
  return text
end

-- Returns whether there was anything to remove.
function Schedules.removeEntry(name)
  return redis.call("HDEL", K.schedules, name) + redis.call("HDEL", K.templates, name)
      + redis.call("ZREM", K.ticks, name) > 0
end
