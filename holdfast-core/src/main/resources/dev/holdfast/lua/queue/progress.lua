#!lua flags=allow-oom
-- Notes how far an active job has got. State: active -> active.
-- Args:   claim (token), id, percent, message
-- Result: {"OK"}, or {"LEASE_LOST"}
-- Resend: safe

local refusal = Store.open()
if refusal then return refusal end

if not Claims.find(select(2, Claims.readClaim(args.claim)), args.id, 1) then return {"LEASE_LOST"} end
local note = Notes.readNote(args.id)
note.progress, note.progressMessage = args.percent, args.message
Notes.writeNote(args.id, note)
return {"OK"}
