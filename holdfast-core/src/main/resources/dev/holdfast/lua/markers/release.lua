#!lua flags=allow-oom
-- Drops the markers of items that will never be offered again. State: reserved or added -> none.
-- Args:   markers
-- Result: {"OK"}
-- Resend: safe, since a marker is never used for another item
--#include markers/include/layout

redis.call("HDEL", K.markers, unpack(args.markers))
return {"OK"}
