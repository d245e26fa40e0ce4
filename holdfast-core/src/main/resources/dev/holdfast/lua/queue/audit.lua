#!lua flags=no-writes
-- Checks the totals, or one page of one key against the others. Each call judges one instant, so a live queue raises no
-- false alarm.
-- Args:   part ("totals", "balance" or a key's name), cursor ("0" to start)
-- Result: {"OK", the next cursor or "0" at the end, problems}

local refusal = Store.open()
if refusal then return refusal end
Claims.correctActiveCount()

local cursor = Parts.checkPart()
return {"OK", cursor, Audit.problems}
