#!lua flags=no-writes
-- Lists the stream's groups.
-- Result: {"OK", names}

local refusal = Store.openAll()
if refusal then return refusal end

local names = {}
for i, group in ipairs(Entries.groupsOf(K.stream)) do names[i] = group.name end
return {"OK", names}
