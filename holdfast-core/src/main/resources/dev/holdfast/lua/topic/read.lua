#!lua flags=no-writes
-- Reads a page of entries, for the test kit.
-- Args:   after (an id; left out to start)
-- Result: {"OK", {id, fields} for each}
--#include topic/include/layout
--#include common/entries

return {"OK", (readRange(K.stream, args.after, "+", 1000))}
