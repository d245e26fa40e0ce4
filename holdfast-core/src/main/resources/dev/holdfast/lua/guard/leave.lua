#!lua flags=allow-oom
-- Ends a run. State: any -> done after a success; running -> none after a failure, if the record is still this run's.
-- Keys:   one record
-- Args:   job, fence; remember, after a success
-- Result: {"OK", the time until the record lapses, or -1 after a failure}
-- Resend: safe

local refusal = Records.open()
if refusal then return refusal end

local key = KEYS[Records.FIRST_RECORD]
if args.remember then
  redis.call("SET", key, "done")
  return {"OK", Records.keep(key, args.remember)}
end
if redis.call("GET", key) == args.fence .. " " .. args.job then Records.forget(key) end
return {"OK", -1}
