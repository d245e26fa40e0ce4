-- A shortcut for the owner check, which otherwise reads a row of the pending list for each entry. We count what a
-- consumer should hold in the topic's stream. While Redis' own count agrees, it has lost nothing, so it still owns all
-- that its recent calls gave it.
-- Args: fences (of the calls that delivered the entries being settled)

local FENCES_KEPT = 16

-- Below this, reading the rows costs less than counting.
local WORTH_COUNTING = 16

local holding

function Holding.loadHolding()
  local stored = redis.call("HGET", K.holdings, args.consumer)
  holding = stored and cmsgpack.unpack(stored) or {count = 0, fences = {}}
end

local function countHeld()
  for _, row in ipairs(redis.call("XPENDING", K.stream, args.group)[4] or {}) do
    if row[1] == args.consumer then return tonumber(row[2]) end
  end
  return 0
end

-- Returns true if the consumer surely owns every entry that it is settling, and false if each must be checked.
function Holding.surelyOwnsAll()
  if #args.refs < WORTH_COUNTING then return false end
  local held = countHeld()
  if held ~= holding.count then holding = {count = held, fences = {}} end
  -- A fence is also unknown if a failover has lost the call that gave it out.
  local known = {}
  for _, fence in ipairs(holding.fences) do known[fence] = true end
  for _, fence in ipairs(args.fences) do
    if not known[fence] then return false end
  end
  return true
end

function Holding.noteHeld(change)
  holding.count = holding.count + change
end

function Holding.saveHolding(fence)
  if fence then table.insert(holding.fences, 1, digits(fence)) end
  holding.fences[FENCES_KEPT + 1] = nil
  redis.call("HSET", K.holdings, args.consumer, cmsgpack.pack(holding))
end
