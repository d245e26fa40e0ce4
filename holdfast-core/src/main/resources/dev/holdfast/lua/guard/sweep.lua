#!lua flags=allow-oom
-- Deletes lapsed records, and names the next. A script may use only the keys that it is given, so clearing a record
-- away takes one call that names it and one that deletes it. State: lapsed -> none.
-- Keys:   the records that an earlier call has named, if any
-- Result: {"OK", the time until the next record lapses or -1 if none is left, the keys of some that have lapsed}
-- Resend: safe

local refusal = Records.open()
if refusal then return refusal end

local BATCH = 100

for i = Records.FIRST_RECORD, #KEYS do
  -- A key of another type is not ours any more. And a record may have been written again since it was named.
  if Store.wrongType(KEYS[i], "string") then
    redis.call("ZREM", Records.INDEX, KEYS[i])
  elseif (Records.timeLeft(KEYS[i]) or 1) <= 0 then
    Records.forget(KEYS[i])
  end
end
local _, lapsesAt = Util.lowest(Records.INDEX)
return {"OK", lapsesAt and math.max(lapsesAt - now, 0) or -1, Util.upTo(Records.INDEX, now, BATCH)}
