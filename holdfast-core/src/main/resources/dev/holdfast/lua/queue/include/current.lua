-- Makes sure that the queue exists and that the client knows its options, since they decide which keys it passes.
-- Args:   revision
-- Result: {"STALE"}, after which the client runs configure.lua or follow.lua and calls again; nothing is written

if meta.revision ~= args.revision then return {"STALE"} end
