-- Holds unique keys for jobs that completed in another queue. A key that an unfinished job has is left to that job.
-- It has no flags, so a full Redis refuses it at its first write.
-- Args:   holds, each with key, ends and job
-- Result: {"OK"}
-- Resend: safe. A hold is only ever made longer, and a repeat writes again, so that replicas can confirm it.

local refusal = Store.open() or Store.checkRevision()
if refusal then return refusal end

for _, hold in ipairs(args.holds) do
  local holder = redis.call("HGET", K.unique, hold.key)
  if hold.ends > now and not (holder and Locate.isStored(holder)) then
    -- The id is only for telling callers who has the key, and must not pass for that of a job here.
    redis.call("HSET", K.unique, hold.key, holder or Locate.isStored(hold.job) and Jobs.jobId(Store.reserve(1))
      or hold.job)
    Store.add("ZADD", K.held, "GT", hold.ends, hold.key)
  end
end
Wake.finish()
return {"OK"}
