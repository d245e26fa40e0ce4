#!lua flags=allow-oom
-- Gives a partition other than the home a copy of the queue's settings, unless it has a newer one. It creates the
-- partition if it is new.
-- Args:   revision, options (values by name, with the layout); dryRun, to ask only whether the partition would object
-- Result: {"OK", revision, {name, value, ...} in force}, or from a dry run {"REFUSED", reason, count}
-- Resend: safe
--#include queue/include/layout
--#include queue/include/revise

if args.dryRun then return objectionTo(args.options) or settingsReply(number("revision")) end

if not meta.format or number("revision") < tonumber(args.revision) then
  enact(args.options)
  set("revision", args.revision)
  finish()
end
return settingsReply(meta.revision)
