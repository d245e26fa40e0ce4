@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Glossary
@param String name
@param long value
@param String href = null
<div>
  <dt>
    @if(href == null)
      ${Words.label(name)}
    @else
      <a href="${href}">${Words.label(name)}</a>
    @endif
    <small>${Glossary.of(name)}</small>
  </dt>
  <dd class="${value == 0 ? "zero" : null}">${Words.count(value)}</dd>
</div>
