#!lua flags=no-writes
-- Counts the jobs in each state. A delayed job that is due counts as ready.
-- Result: {"OK", {name, count, ...}, age of the oldest ready job, misfit keys}
--#include queue/include/layout
--#include queue/include/backlog

local ready, due = countReady()
return {"OK", {
  "enqueued", number("enqueued"),
  "ready", ready,
  "delayed", size("ZCARD", K.delayed) - due,
  "blocked", size("ZCARD", K.blocked),
  "active", present[K.claims] and number("active") or 0,
  "dead", size("ZCARD", K.dead),
  "completed", number("completed"),
  "removed", number("removed"),
  "upstream", countUpstream(),
  "retried", number("retried"),
  "rescued", number("rescued"),
  "cancelled", number("cancelled"),
  "expired", number("expired"),
  "superseded", number("superseded"),
  "changed", number("changed"),
  "duplicatesSkipped", number("duplicatesSkipped"),
}, oldestReadyAge(), misfits}
