@import dev.holdfast.dashboard.internal.read.Formats
@param Enum<?> state
<span class="state ${Formats.slug(state)}">${Formats.label(state)}</span>
