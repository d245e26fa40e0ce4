#!lua flags=allow-oom
-- Notes how far an active job has got. State: active -> active.
-- Args:   claim (token), id, percent, message
-- Result: {"OK"}, or {"LEASE_LOST"}
-- Resend: safe
--#include queue/include/layout
--#include common/notes
--#include queue/include/claims

if not holds(select(2, readClaim(args.claim)), args.id) then return {"LEASE_LOST"} end
local note = readNote(args.id)
note.progress, note.progressMessage = args.percent, args.message
writeNote(args.id, note)
return {"OK"}
