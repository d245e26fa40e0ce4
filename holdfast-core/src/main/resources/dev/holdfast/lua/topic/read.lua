#!lua flags=no-writes
-- Reads a page of entries, for the test kit.
-- Args:   after (an id; left out to start)
-- Result: {"OK", {id, fields} for each}

local refusal = Store.open()
if refusal then return refusal end

return {"OK", (Entries.readRange(K.stream, args.after, "+", 1000))}
