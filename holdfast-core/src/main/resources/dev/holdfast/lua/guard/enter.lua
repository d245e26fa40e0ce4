#!lua flags=allow-oom
-- Lets a run of a job go ahead, unless its key has been handled or another job is handling it. State: none -> running.
-- Keys:   one record
-- Args:   job (the idempotency key), fence, exclusiveFor, remember
-- Result: {"OK", the time until the record lapses, "ENTERED", "DONE" or "BUSY"}
-- Resend: safe, since a run may enter again

local refusal = Records.open()
if refusal then return refusal end

local key = KEYS[Records.FIRST_RECORD]
refusal = Store.wrongType(key, "string")
if refusal then return refusal end

local record = redis.call("GET", key)
local left = record
  and (Records.timeLeft(key) or Records.keep(key, record == "done" and args.remember or args.exclusiveFor))
if record and left > 0 then
  if record == "done" then return {"OK", left, "DONE"} end
  -- A later run of the same job takes over at once, since the earlier one has lost its lease.
  local fence, job = string.match(record, "^(%d+) (.*)$")
  if job ~= args.job or tonumber(fence) > tonumber(args.fence) then return {"OK", left, "BUSY"} end
end
redis.call("SET", key, args.fence .. " " .. args.job)
return {"OK", Records.keep(key, args.exclusiveFor), "ENTERED"}
