-- The keys of a queue's partition, or of a topic, that its markers need.

return {
  checked = {
    meta = "hash",
    markers = "hash",       -- the name of a chunk -> its markers; see core/chunks.lua
    callers = "hash",
    callerExpiry = "zset",
    absent = "none",        -- never exists; see KeyLayout.java
  },
}
