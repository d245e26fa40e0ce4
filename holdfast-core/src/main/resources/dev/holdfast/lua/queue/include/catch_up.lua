-- Work that must come before a claim, or the claim would be out of order or get a job that has expired. Each call does
-- one bounded step of it.
--#include queue/include/upkeep

local STEP = 500

-- How long claims wait for jobs that fell due together, so that a flood of them cannot stop all work.
local LONGEST_PROMOTION = 2000

-- Returns whether jobs that may have a better priority than the ready ones are still due.
local function promoteDue()
  local due = present[K.delayed] and upTo(K.delayed, now, STEP) or {}
  if #due > 0 then
    redis.call("ZREMRANGEBYRANK", K.delayed, 0, #due - 1)
    makeReady(due, readNotes(due))
  end
  local behind = #due == STEP and meta.prioritised
  if behind and not meta.promotingSince then set("promotingSince", now) end
  if not behind and meta.promotingSince then set("promotingSince", nil) end
  return behind and now - number("promotingSince") < LONGEST_PROMOTION
end

-- After aging or highestFirst has changed, `rerank` is a cursor over the ranks that were worked out by the old rule.
local function rerank()
  if meta.aging and present[K.ready] then
    for _, id in ipairs(redis.call("LPOP", K.ready, STEP)) do
      if redis.call("SREM", K.tombstones, id) == 0 then place(id, {}) end
    end
    return
  end
  local cursor, page = unpack(redis.call("ZSCAN", K.ranked, meta.rerank, "COUNT", STEP))
  for i = 1, #page, 2 do
    local id = idOfMember(page[i])
    addRanked({page[i]}, {rank(id, readNote(id))})
    updateAge(page[i + 1])
  end
  set("rerank", cursor ~= "0" and cursor or nil)
end

-- Returns whether jobs may be claimed now.
local function catchUp()
  if meta.rerank then
    rerank()
    return false
  end
  return not dropExpired() and not promoteDue()
end
