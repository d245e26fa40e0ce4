@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Glossary
@param String name
@param long value
@param String href = null
<div>
  <dt>
    @if(href == null)
      ${Formats.label(name)}
    @else
      <a href="${href}">${Formats.label(name)}</a>
    @endif
    <small>${Glossary.of(name)}</small>
  </dt>
  <dd class="${value == 0 ? "zero" : null}">${Formats.count(value)}</dd>
</div>
