-- An id has no record only if someone deleted it. Nothing can run, so it is counted for the audit and dropped.

-- Returns the ids that have a record, and their records.
function Lost.dropLost(ids, records)
  local kept, keptRecords, lost = {}, {}, {}
  for i = 1, #ids do
    if records[i] then kept[#kept + 1], keptRecords[#kept + 1] = ids[i], records[i] else lost[#lost + 1] = ids[i] end
  end
  Ending.endJobs(lost, "removed")
  Store.count("lost", #lost)
  return kept, keptRecords
end
