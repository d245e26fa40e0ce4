-- The keys of a topic.
-- Result: {"WRONG_TYPE", key, actual, expected} or {"OTHER_FORMAT", key, stored, ours}; nothing is written
--#include common/store

declare("meta", "hash")          -- format, retention, and what the hard cap dropped for each group
declare("stream", "stream")      -- the entries, in the user's own key
declare("callers", "hash")       -- caller -> last call number and answer
declare("callerExpiry", "zset")  -- caller by the time at which its record lapses
declare("markers", "hash")       -- what relays have reserved and added; see markers/reserve.lua
declare("absent", NEVER_EXISTS)

local refusal = openStore(4)
if refusal then return refusal end
