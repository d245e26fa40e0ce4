#!lua flags=allow-oom
-- Lets a run of a job go ahead, unless its key has been handled or another job is handling it. State: none -> running.
-- Keys:   the guard's record of the key: "done", or a run's fence, a space and its job's idempotency key
-- Args:   job (the idempotency key), fence, exclusiveFor
-- Result: {"OK"}, {"DONE"} or {"BUSY"}; or {"WRONG_TYPE", key, actual, expected}
-- Resend: safe, since a run may enter again
--#include common/base

local actual = redis.call("TYPE", KEYS[1]).ok
if actual ~= "string" and actual ~= "none" then return {"WRONG_TYPE", KEYS[1], actual, "string"} end

local record = redis.call("GET", KEYS[1])
if record == "done" then return {"DONE"} end
if record then
  -- A later run of the same job takes over at once, since the earlier one has lost its lease.
  local fence, job = string.match(record, "^(%d+) (.*)$")
  if job ~= args.job or tonumber(fence) > tonumber(args.fence) then return {"BUSY"} end
end
redis.call("SET", KEYS[1], args.fence .. " " .. args.job, "PX", digits(args.exclusiveFor))
return {"OK"}
