-- The keys of a namespace's live workers. All of them expire, so nothing is left once the last worker has died.

return {
  checked = {
    absent = "none",        -- never exists; see KeyLayout.java
    workers = "hash",       -- name -> report
    expiry = "zset",        -- name by the time at which its report lapses
  },
}
