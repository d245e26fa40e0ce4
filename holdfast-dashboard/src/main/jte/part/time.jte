@import dev.holdfast.dashboard.internal.read.Formats
@import java.time.Instant
@param Instant time
<time datetime="${time.toString()}" title="${Formats.utc(time)}">${Formats.relative(time)}</time>