#!lua flags=no-writes
-- Reads dead letters.
-- Args:   id; or after and upTo, the scores between which to read a page; or before, the score below which to read
--         a page backwards, or "" for the newest; or none of these, for the totals alone
-- Result: {"OK", count, score of the newest, {{score, id, record, note, cause}, ...}}

local refusal = Store.open()
if refusal then return refusal end

local ids = {}
if args.id then
  ids = {args.id}
elseif args.upTo then
  local after = args.after and "(" .. args.after or "-inf"
  ids = Jobs.withinBytes(redis.call("ZRANGE", K.dead, after, args.upTo, "BYSCORE", "LIMIT", 0, 100))
elseif args.before then
  local before = args.before == "" and "+inf" or "(" .. args.before
  ids = Jobs.withinBytes(redis.call("ZRANGE", K.dead, before, "-inf", "BYSCORE", "REV", "LIMIT", 0, 100))
end

local letters = {}
for _, id in ipairs(ids) do
  local score = redis.call("ZSCORE", K.dead, id)
  if score then
    letters[#letters + 1] = {
      score, id, redis.call("HGET", K.jobs, id), redis.call("HGET", K.notes, id), redis.call("HGET", K.causes, id),
    }
  end
end
local newest = redis.call("ZRANGE", K.dead, -1, -1, "WITHSCORES")[2]
return {"OK", Store.size("ZCARD", K.dead), digits(tonumber(newest) or 0), letters}
