-- Checks the commands behind the options that this enqueue uses, so that a producer needs no right to the others.

do
  local delayed, ordered, unique, touchesOthers = false, false, false, present[K.expiring] or present[K.cancelling]
  for _, options in ipairs(args.options or {}) do
    delayed = delayed or options.delay or options.runAt
    ordered, unique = ordered or options.order, unique or options.unique
    touchesOthers = touchesOthers or options.replace or options.expiresAfter or options.past or options.dead
  end

--#permit admit
  if delayed then
--#permit ZRANK
  end
  if ordered then
--#permit HSETNX
  end
  if unique then
--#permit holderOf
  end
  if meta.maxLength then
--#permit takePlace
  end
  if touchesOthers then
--#permit admitDead dropExpired endJobs isCancelling replace trimKept unseat waitingIn HSETNX ZRANK
  end
  -- The jobs that an enqueue removes have notes, so are not in the list and leave no tombstone. That leaves one set.
  if present[K.cancelling] then
--#permit SADD SISMEMBER SREM
  end
end
