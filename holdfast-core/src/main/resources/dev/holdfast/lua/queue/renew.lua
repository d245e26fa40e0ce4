#!lua flags=allow-oom
-- Gives claims more time. State: active -> active.
-- Args:   claims (tokens), lease
-- Result: {"OK", the tokens of the claims that are gone, ids of active jobs that have been cancelled}
-- Resend: safe. A repeat only moves the deadlines again.

local refusal = Store.open()
if refusal then return refusal end

local gone = {}
for _, token in ipairs(args.claims) do
  if redis.call("HEXISTS", K.claims, token) == 1 then
    Claims.setDeadline(token, args.lease)
  else
    gone[#gone + 1] = token
  end
end
if meta.format then
  Grace.noteActivity()
  Store.saveMeta()
end
-- With more cancelled than this, an owner hears of its own within a few renewals.
return {"OK", gone, present[K.cancelling] and redis.call("SRANDMEMBER", K.cancelling, 1000) or {}}
