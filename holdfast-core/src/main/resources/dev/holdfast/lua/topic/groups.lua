#!lua flags=no-writes
-- Lists the stream's groups.
-- Result: {"OK", names}
--#include topic/include/layout
--#include common/entries

local names = {}
for i, group in ipairs(groupsOf(K.stream)) do names[i] = group.name end
return {"OK", names}
