-- The keys of a namespace's live workers. All of them expire, so nothing is left once the last worker has died.
-- Keys:   those below; then, for each source in question, a sorted set of the workers that serve it, as in `expiry`
-- Result: {"WRONG_TYPE", key, actual, expected}; nothing is written
--#include common/store

declare("absent", NEVER_EXISTS)
declare("workers", "hash")  -- name -> report
declare("expiry", "zset")   -- name by the time at which its report lapses

local servers = {}
for i = #types + 1, #KEYS do
  servers[#servers + 1], types[i] = KEYS[i], "zset"
end

local refusal = checkTypes(1, #KEYS)
if refusal then return refusal end
