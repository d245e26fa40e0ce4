@import dev.holdfast.SourceId
@param SourceId source
@if(source.group().isPresent())<bdi>${source.name()}</bdi><span class="slash"> / </span><bdi>${source.group().get()}</bdi>@else<bdi>${source.name()}</bdi>@endif