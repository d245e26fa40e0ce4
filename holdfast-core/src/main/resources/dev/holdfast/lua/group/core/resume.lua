-- Where a group would start again if someone deleted it: after the last entry below all that it has yet to finish.

function Resume.noteResumePoint(lastDelivered)
  local pending = Entries.lowestPending(K.stream, args.group)
  local last = pending and "(" .. pending or lastDelivered
  -- Asked for nothing later than 0-0, Redis walks the whole stream from its end to find that there is no such entry.
  local entry = last ~= "0-0" and last ~= "(0-1" and redis.call("XREVRANGE", K.stream, last, "-", "COUNT", 1)[1]
  Store.set("resumeAfter", entry and entry[1] or "0-0")
end

-- If that entry is gone, the stream has been trimmed past it or is a new one, and all of it is unfinished.
function Resume.resumePoint()
  local id = meta.resumeAfter
  return id and redis.call("XRANGE", K.stream, id, id)[1] and id or "0"
end

-- Tells the topic's retention that this group is in use, so that nothing is trimmed while it is missing.
function Resume.noteServed()
  redis.call("HSET", K.topic, "served:" .. args.group, digits(now))
end
