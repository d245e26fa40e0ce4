#!lua flags=allow-oom
-- Ends a run. State: any -> done after a success; running -> none after a failure, if the record is still this run's.
-- Keys:   one record
-- Args:   job, fence; remember, after a success
-- Result: {"OK", the time until the record lapses, or -1 after a failure}
-- Resend: safe
--#include guard/include/records

local key = KEYS[FIRST_RECORD]
if args.remember then
  redis.call("SET", key, "done")
  return {"OK", keep(key, args.remember)}
end
if redis.call("GET", key) == args.fence .. " " .. args.job then forget(key) end
return {"OK", -1}
