-- A claim is the jobs that one call took, under one lease. It is stored as a line of JSON and then the ids still open.
-- Its token is also the fence of its jobs.

-- Returns a claim's header and its open ids.
function Claims.splitClaim(record)
  local lineEnd = string.find(record, "\n", 1, true)
  return string.sub(record, 1, lineEnd), string.sub(record, lineEnd + 1)
end

function Claims.readClaim(token)
  local record = present[K.claims] and redis.call("HGET", K.claims, token)
  if not record then return nil, "" end
  return Claims.splitClaim(record)
end

function Claims.holds(open, id)
  local at = string.find(open, id, 1, true)
  while at and at % Jobs.ID_LENGTH ~= 1 do at = string.find(open, id, at + 1, true) end
  return at ~= nil
end

function Claims.setDeadline(token, lease)
  Store.add("ZADD", K.leases, Util.digits(now + lease), token)
end

function Claims.openClaim(header, ids, lease)
  local token = Util.digits(Store.reserve(1))
  Store.add("HSET", K.claims, token, header .. table.concat(ids))
  Claims.setDeadline(token, lease)
  Store.count("active", #ids)
  return token
end

-- Opens the claim of an exchange, and returns its token, or "0" if it has no jobs.
function Claims.claimForCaller(ids, alone)
  if #ids == 0 then return "0" end
  local header = {holder = args.holder, startedAt = now, renewed = args.renewed, alone = alone or nil}
  return Claims.openClaim(cjson.encode(header) .. "\n", ids, args.lease)
end

function Claims.dropClaim(token)
  redis.call("HDEL", K.claims, token)
  redis.call("ZREM", K.leases, token)
end

-- Takes jobs out of a claim, which leaves them in no state. This is the owner check: it returns the ids that the claim
-- still held, a set of those that it did not, and the claim's header.
function Claims.takeFromClaim(token, ids)
  local header, open = Claims.readClaim(token)
  local owned, missing, rest = Jobs.splitIds(ids), {}, string.sub(open, #ids + 1)
  -- Jobs mostly end in the order in which they were claimed, and then there is nothing to search for.
  if string.sub(open, 1, #ids) ~= ids then
    local others = {}
    for _, id in ipairs(owned) do missing[id] = true end
    owned = {}
    for _, id in ipairs(Jobs.splitIds(open)) do
      if missing[id] then
        owned[#owned + 1], missing[id] = id, nil
      else
        others[#others + 1] = id
      end
    end
    rest = table.concat(others)
  end
  if rest ~= "" then
    redis.call("HSET", K.claims, token, header .. rest)
  elseif header then
    Claims.dropClaim(token)
  end
  Store.count("active", -#owned)
  return owned, missing, header
end

-- Takes the `ids` of a settlement out of its `claim`, and returns those that it held. The others go into `refused`.
function Claims.takeSettled(entry, refused)
  local owned, missing = Claims.takeFromClaim(entry.claim, entry.ids)
  for id in pairs(missing) do refused[#refused + 1] = entry.claim .. "/" .. id end
  return owned
end

-- If someone deleted the claims, nothing is active, whatever the counter says. The audit reports the jobs they held.
function Claims.correctActiveCount()
  if not present[K.claims] and Store.number("active") ~= 0 then Store.set("active", 0) end
end
