-- The keys of a queue's partition, or of a topic, that its markers need.
-- Result: {"WRONG_TYPE", key, actual, expected} or {"OTHER_FORMAT", key, stored, ours}; nothing is written
--#include common/store

declare("meta", "hash")
declare("markers", "hash")       -- the name of a lot -> its markers; see lots.lua
declare("callers", "hash")
declare("callerExpiry", "zset")
declare("absent", NEVER_EXISTS)

local refusal = openStore(4)
if refusal then return refusal end
