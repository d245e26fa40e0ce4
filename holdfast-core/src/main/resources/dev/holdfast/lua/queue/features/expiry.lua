-- Ends the jobs that have not started by their `expires`.

function Expiry.watchExpiry(id, note)
  Store.add("ZADD", K.expiring, note.expires, id)
end

function Expiry.unwatchExpiry(id)
  redis.call("ZREM", K.expiring, id)
end

-- Ends a batch of the jobs that are too late, and returns whether there may be more.
function Expiry.dropExpired()
  local due = present[K.expiring] and Util.upTo(K.expiring, now, 500)
  if not due or #due == 0 then return false end
  local lapsed, ids = Jobs.withinBytes(due), {}
  -- A running job is left to run. If it has to wait again, it is watched again.
  redis.call("ZREM", K.expiring, unpack(lapsed))
  for _, id in ipairs(lapsed) do
    local key, note = Locate.waitingIn(id)
    if key then
      Locate.removeWaiting(id, key, note)
      ids[#ids + 1] = id
    end
  end
  Ending.endJobs(ids, "expired")
  return #due == 500 or #lapsed < #due
end
