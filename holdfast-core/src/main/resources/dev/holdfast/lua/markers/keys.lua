-- The keys of a queue's partition, or of a topic, that its markers need.

return {
  usual = {
    meta = "hash",
    markers = "hash",       -- the name of a chunk -> its markers; see core/chunks.lua
    callers = "hash",
    callerExpiry = "zset",
  },
  rare = {
    absent = "none",        -- never exists; see KeyLayout.java
  },
}
