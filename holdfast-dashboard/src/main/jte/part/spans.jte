@import dev.holdfast.dashboard.internal.read.Span
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param String span
<nav class="segments" aria-label="Time span of the charts">
  @for(String choice : Span.LABELS)
    @template.part.tab(href = context.url("span", choice), label = choice, current = choice.equals(span))
  @endfor
</nav>
