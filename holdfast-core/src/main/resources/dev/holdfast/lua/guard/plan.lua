#!lua flags=allow-oom
-- Keeps the plan of when to sweep each slot that holds guards' records, and hands out the slots that are due.
-- A slot that is handed out is put off for 10 seconds, so that one whose sweeper dies comes up again. It leaves the
-- plan only if it still has that very time. A plan for a listed slot always changes its time, so a record that is
-- written during a sweep keeps its slot listed.
-- Keys:   the plan, a sorted set of slots by time
-- Args:   swept, slots that were handed out, and heldUntil, the time that they were given; plans, pairs of a slot and
--         the time until a record there lapses; want, the most slots to hand out
-- Result: {"OK", heldUntil, slots, the time until the next is due or -1}; or {"WRONG_TYPE", key, actual, expected}
-- Resend: safe. The slots of an answer that was lost come up again.

local PLAN, HOLD = KEYS[1], 10000

local refusal = Store.wrongType(PLAN, "zset")
if refusal then return refusal end

local function plannedAt(slot)
  return tonumber(redis.call("ZSCORE", PLAN, slot))
end

for _, slot in ipairs(args.swept) do
  if plannedAt(slot) == args.heldUntil then redis.call("ZREM", PLAN, slot) end
end
for _, plan in ipairs(args.plans) do
  local slot, wait = unpack(plan)
  local earlier = plannedAt(slot)
  redis.call("ZADD", PLAN, digits(Util.sooner(now + wait, earlier and earlier - 1)), slot)
end

local due = Util.upTo(PLAN, now, args.want)
for _, slot in ipairs(due) do redis.call("ZADD", PLAN, digits(now + HOLD), slot) end
local _, nextAt = Util.lowest(PLAN)
return {"OK", now + HOLD, due, nextAt and math.max(nextAt - now, 0) or -1}
