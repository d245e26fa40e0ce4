-- Result: {"STALE"} if the group is missing, after which the client runs create.lua and calls again

if not (info and meta.format) then return {"STALE"} end
