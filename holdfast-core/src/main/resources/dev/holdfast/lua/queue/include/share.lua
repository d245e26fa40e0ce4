-- Divides a limit of the whole queue evenly over its partitions, which cannot see each other.
-- Args: partition

local function share(limit)
  if not meta.layout then return limit end
  local partitions = #cjson.decode(meta.layout).slots + 1
  return math.max(math.floor((limit + partitions - 1 - tonumber(args.partition, 16)) / partitions), 1)
end
