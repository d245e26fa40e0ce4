@import dev.holdfast.dashboard.internal.read.Slice
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Visit
@param Visit visit
@param Slice slice
@if(!slice.whole())
  <nav class="pager" aria-label="Pages">
    <span>${Words.count(slice.from() + 1)}–${Words.count(slice.to())} of ${Words.count(slice.total())}</span>
    @if(slice.from() > 0)
      <a class="button" href="${visit.url("from", String.valueOf(Math.max(slice.from() - Slice.SIZE, 0)))}">Previous</a>
    @endif
    @if(slice.to() < slice.total())
      <a class="button" href="${visit.url("from", String.valueOf(slice.to()))}">Next</a>
    @endif
  </nav>
@endif
