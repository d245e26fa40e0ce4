#!lua flags=allow-oom
-- Reads the schedules that are due, for the client to work out their ticks.
-- Args:   upTo, to leave out those that fell due after that time
-- Result: {"OK", now or upTo, the time until a schedule is due or -1, {name, entry, ...}}
-- Resend: safe
--#include schedule/include/layout
--#include queue/include/ticks

local BATCH = 100

local cutoff, due = args.upTo or now, {}
for _, name in ipairs(upTo(K.ticks, cutoff, BATCH)) do
  local entry = redis.call("HGET", K.schedules, name)
  if entry and redis.call("HEXISTS", K.templates, name) == 1 then
    due[#due + 1], due[#due + 2] = name, entry
  else
    -- Someone deleted the rest of it, so it would be due for ever.
    redis.call("ZREM", K.ticks, name)
  end
end
return {"OK", cutoff, untilNextTick(), due}
