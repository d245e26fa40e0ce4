@import dev.holdfast.dashboard.internal.read.Words
@param Enum<?> state
<span class="state ${Words.slug(state)}">${Words.label(state)}</span>
