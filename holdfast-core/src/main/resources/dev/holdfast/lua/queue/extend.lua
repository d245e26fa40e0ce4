#!lua flags=allow-oom
-- Moves one job into a claim of its own, with a new deadline. State: active -> active.
-- Args:   claim (token), id, lease
-- Result: {"OK", the new token}, or {"LEASE_LOST"}
-- Resend: numbered
--#include queue/include/layout
--#include common/call
if earlierAnswer then return earlierAnswer end
--#include queue/include/claims

local owned, _, header = takeFromClaim(args.claim, args.id)
if #owned == 0 then return {"LEASE_LOST"} end
local token = openClaim(header, owned, args.lease)
saveMeta()
return remember({"OK", token})
