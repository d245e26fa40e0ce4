-- Keeps an item in the user's processing list exactly while its job is active. Such a job's note says in `itemAt` where
-- the item starts in its record.

local found = PlainKeys.found

function ProcessingList.countMirrored(item, by)
  local hash = redis.sha1hex(item)
  if Store.add("HINCRBY", K.mirrored, hash, by) <= 0 then redis.call("HDEL", K.mirrored, hash) end
end

local function forEachItem(ids, action)
  if not found.processing then return end
  for _, id in ipairs(ids) do
    local itemAt = Notes.readNote(id).itemAt
    local record = itemAt and redis.call("HGET", K.jobs, id)
    if record then action(string.sub(record, itemAt)) end
  end
end

function ProcessingList.enterProcessing(ids)
  forEachItem(ids, function(item)
    redis.call("LPUSH", found.processing, item)
    ProcessingList.countMirrored(item, 1)
  end)
end

function ProcessingList.leaveProcessing(ids)
  forEachItem(ids, function(item)
    redis.call("LREM", found.processing, 1, item)
    ProcessingList.countMirrored(item, -1)
  end)
end
