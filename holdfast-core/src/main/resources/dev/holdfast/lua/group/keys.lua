-- The keys of a consumer group. Redis' pending list is the lease, so a group that meets no failure stores no entries.

return {
  checked = {
    meta = "hash",          -- format, counters, and the state of recovery
    stream = "stream",      -- the topic's entries
    topic = "hash",         -- the topic's own `meta`
    topicCallers = "zset",  -- the topic's own `callerExpiry`
    consumers = "zset",     -- our consumers, by the end of their lease
    holdings = "hash",      -- consumer -> how many entries it should hold, and its recent fences
    callers = "hash",       -- caller -> last call number and answer
    callerExpiry = "zset",  -- caller by the time at which its record lapses
    notes = "hash",         -- ref -> attempts, crashes and so on, for the entries that have any
    delayed = "zset",       -- waiting refs by due time: retries and releases
    recovered = "zset",     -- waiting refs that were taken from a consumer that is gone
    suspects = "zset",      -- waiting refs that were in two crashes
    quarantine = "stream",  -- copies of the entries that failed for good
    quarantined = "hash",   -- original id -> id in the quarantine
    requeued = "stream",    -- copies sent back from the quarantine, which no other group reads
    absent = "none",        -- never exists; see KeyLayout.java
  },
  unchecked = {
    history = "list",       -- samples of the counts; see lib/history.lua
  },
}
