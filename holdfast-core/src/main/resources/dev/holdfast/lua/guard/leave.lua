#!lua flags=allow-oom
-- Ends a run. State: any -> done after a success; running -> none after a failure, if the record is still this run's.
-- Keys:   the guard's record of the key
-- Args:   job, fence; remember, after a success
-- Result: {"OK"}
-- Resend: safe
--#include common/base

if args.remember then
  redis.call("SET", KEYS[1], "done", "PX", digits(args.remember))
elseif redis.call("GET", KEYS[1]) == args.fence .. " " .. args.job then
  redis.call("DEL", KEYS[1])
end
return {"OK"}
