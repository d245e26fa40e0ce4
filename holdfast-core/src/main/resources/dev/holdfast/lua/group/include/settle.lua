-- Applies what an owner decided about its entries.
-- Args: refs and deliveries; lowest and highest of their ids; verdicts, by position, for those that did not complete
--#include common/wake
--#include group/include/quarantine

local function applyVerdict(ref, deliveries, verdict)
  local note = readNote(ref)
  note.alone = nil
  if noteVerdict(note, verdict) then return quarantine(ref, note, deliveries, verdict.cause) end
  if not handTo(WAITING, ref) then return end
  writeNote(ref, note)
  if note.suspect then add("ZADD", K.suspects, now, ref) else delayUntil(note.due or now, ref) end
end

-- Returns the positions, from 0, of the entries that the consumer no longer owned.
local function settle()
  local refused, completed, verdicts = {}, {}, args.verdicts
  for i, owned in ipairs(checkOwner()) do
    local ref, verdict = args.refs[i], verdicts and verdicts[tostring(i - 1)]
    if not owned then
      refused[#refused + 1] = i - 1
      -- Another client may have acknowledged it.
      if not lookUp(ref) then redis.call("HDEL", K.notes, ref) end
    elseif verdict and verdict.action ~= "SKIP" then
      applyVerdict(ref, args.deliveries[i], verdict)
    else
      if verdict then count("duplicatesSkipped", 1) end
      if locate(ref) == K.stream then completed[#completed + 1] = ref else acknowledge(ref) end
      count("acknowledged", 1)
    end
  end
  if #completed > 0 then
    redis.call("XACK", K.stream, args.group, unpack(completed))
    if present[K.notes] then redis.call("HDEL", K.notes, unpack(completed)) end
  end
  return refused
end
