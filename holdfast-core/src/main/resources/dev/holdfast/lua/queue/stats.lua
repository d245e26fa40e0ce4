#!lua flags=no-writes
-- Counts the jobs in each state. A delayed job that is due counts as ready.
-- Result: {"OK", {name, count, ...}, age of the oldest ready job, plain keys of the wrong type}

local refusal = Store.openAll()
if refusal then return refusal end
PlainKeys.open()

local ready, due = Backlog.countReady()
return {"OK", {
  "enqueued", Store.number("enqueued"),
  "ready", ready,
  "suspects", Store.size("ZCARD", K.suspects),
  "delayed", Store.size("ZCARD", K.delayed) - due,
  "blocked", Store.size("ZCARD", K.blocked),
  "active", present[K.claims] and Store.number("active") or 0,
  "dead", Store.size("ZCARD", K.dead),
  "completed", Store.number("completed"),
  "removed", Store.number("removed"),
  "upstream", PlainKeys.countUpstream(),
  "retried", Store.number("retried"),
  "rescued", Store.number("rescued"),
  "cancelled", Store.number("cancelled"),
  "expired", Store.number("expired"),
  "superseded", Store.number("superseded"),
  "changed", Store.number("changed"),
  "duplicatesSkipped", Store.number("duplicatesSkipped"),
}, Backlog.oldestReadyAge(), PlainKeys.found.wrongTypeKeys}
