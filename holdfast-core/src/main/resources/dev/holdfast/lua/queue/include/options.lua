-- The settings of a queue: its options, whose values StoredOptions.java describes, and the layout of its partitions.

local OPTIONS = {
  "highestFirst", "aging", "from", "partitions", "paused", "maxLength", "rateLimit", "maxActive", "keepCompleted",
  "keepDead",
}

local function settingsReply(revision)
  local values = {}
  for _, name in ipairs({"layout", unpack(OPTIONS)}) do
    if meta[name] then values[#values + 1], values[#values + 2] = name, meta[name] end
  end
  return {"OK", revision, values}
end
