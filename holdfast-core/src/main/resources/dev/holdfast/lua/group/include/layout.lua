-- The keys of a consumer group. Redis' pending list is the lease, so a group that meets no failure stores no entries.
-- Args:   group
-- Result: {"WRONG_TYPE", key, actual, expected} or {"OTHER_FORMAT", key, stored, ours}; nothing is written
--#include common/store

declare("meta", "hash")          -- format, counters, and the state of recovery
declare("stream", "stream")      -- the topic's entries
declare("topic", "hash")         -- the topic's own `meta`
declare("topicCallers", "zset")  -- the topic's own `callerExpiry`
declare("consumers", "zset")     -- our consumers, by the end of their lease
declare("holdings", "hash")      -- consumer -> how many entries it should hold, and its recent fences
declare("callers", "hash")       -- caller -> last call number and answer
declare("callerExpiry", "zset")  -- caller by the time at which its record lapses

declare("notes", "hash")         -- ref -> attempts, crashes and so on, for the entries that have any
declare("delayed", "zset")       -- waiting refs by due time: retries and releases
declare("recovered", "zset")     -- waiting refs that were taken from a consumer that is gone
declare("suspects", "zset")      -- waiting refs that must run alone
declare("quarantine", "stream")  -- copies of the entries that failed for good
declare("quarantined", "hash")   -- original id -> id in the quarantine
declare("requeued", "stream")    -- copies sent back from the quarantine, which no other group reads
declare("absent", NEVER_EXISTS)

local refusal = openStore(8)
if refusal then return refusal end

--#include common/entries

-- What XINFO GROUPS says of the group, or nil if it does not exist.
local info
for _, group in ipairs(groupsOf(K.stream)) do
  if group.name == args.group then info = group end
end
