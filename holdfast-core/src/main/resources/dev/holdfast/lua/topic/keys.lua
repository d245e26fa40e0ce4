-- The keys of a topic.

return {
  checked = {
    meta = "hash",          -- format, retention, and what the hard cap dropped for each group
    callers = "hash",       -- caller -> last call number and answer
    callerExpiry = "zset",  -- caller by the time at which its record lapses
    stream = "stream",      -- the entries, in the user's own key
    markers = "hash",       -- what relays have reserved and added; see markers/reserve.lua
    absent = "none",        -- never exists; see KeyLayout.java
  },
}
