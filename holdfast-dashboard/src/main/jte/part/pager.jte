@import dev.holdfast.dashboard.internal.read.Slice
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param Slice slice
@if(!slice.whole())
  <nav class="pager" aria-label="Pages">
    <span>${Formats.count(slice.from() + 1)}–${Formats.count(slice.to())} of ${Formats.count(slice.total())}</span>
    @if(slice.from() > 0)
      <a class="button" href="${context.url("from", String.valueOf(Math.max(slice.from() - Slice.SIZE, 0)))}">Previous</a>
    @endif
    @if(slice.to() < slice.total())
      <a class="button" href="${context.url("from", String.valueOf(slice.to()))}">Next</a>
    @endif
  </nav>
@endif
