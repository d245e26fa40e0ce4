@import dev.holdfast.dashboard.internal.read.Span
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param String span
<nav class="segments" aria-label="Time span of the charts">
  @for(Span choice : Span.values())
    @template.part.tab(href = context.url("span", choice.label()), label = choice.label(), current = choice.label().equals(span))
  @endfor
</nav>
