@import dev.holdfast.dashboard.internal.read.Words
@import java.time.Instant
@param Instant time
<time datetime="${time.toString()}" title="${Words.utc(time)}">${Words.relative(time)}</time>