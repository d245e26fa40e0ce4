-- The keys of one partition of a queue. The plain keys that it serves, if any, follow them.
-- Result: {"WRONG_TYPE", key, actual, expected} or {"OTHER_FORMAT", key, stored, ours}; nothing is written
--#include common/store

declare("meta", "hash")          -- format, options, sequence and counters
declare("jobs", "hash")          -- id -> header and payload, for every job that is not yet completed or removed
declare("ready", "list")         -- ready ids that have no note, oldest first: the fast lane
declare("claims", "hash")        -- token -> holder, start and the ids still open
declare("leases", "zset")        -- token by deadline
declare("callers", "hash")       -- caller -> last call number and answer
declare("callerExpiry", "zset")  -- caller by the time at which its record lapses

declare("notes", "hash")         -- id -> priority, due time, attempts and so on, for the jobs that have any
declare("ranked", "zset")        -- all other ready ids, by rank
declare("ages", "zset")          -- each rank in `ranked`, by the time at which its oldest job fell due
declare("delayed", "zset")       -- id by due time
declare("causes", "hash")        -- id -> the text of its last failure
declare("dead", "zset")          -- id by a sequence number taken at death
declare("blocked", "zset")       -- order key and id, of the jobs that wait for another job
declare("leaders", "hash")       -- order key -> the one job with that key that is not blocked by it
declare("unique", "hash")        -- unique key -> id
declare("ticks", "zset")         -- the names of schedules, by the time at which each is due
declare("markers", "hash")       -- what relays have reserved and added; see markers/reserve.lua
declare("revisions", "zset")     -- the unique keys of dead jobs; see revisions.lua
declare("suspects", "zset")      -- ready ids that must run alone, by the time at which they fell due
declare("tombstones", "set")     -- ids still in `ready` that have moved elsewhere
declare("held", "zset")          -- unique keys of completed jobs, by the time at which they are free
declare("expiring", "zset")      -- id by the time after which it must not start
declare("cancelling", "set")     -- active ids that have been cancelled
declare("outcomes", "hash")      -- id -> how it ended, for as long as one of the next two names it
declare("outcomeExpiry", "zset") -- id by the time at which nobody awaits it any more
declare("completed", "zset")     -- the ids that keepCompleted keeps, by the time of completion
declare("claimLog", "zset")      -- recent claims, under a rate limit
declare("mirrored", "hash")      -- SHA-1 of an item -> how many of our jobs put it in the processing list
declare("strays", "hash")        -- SHA-1 of an item -> how many others have left there
declare("absent", NEVER_EXISTS)

local refusal = openStore(7)
if refusal then return refusal end
