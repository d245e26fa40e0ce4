@import dev.holdfast.dashboard.internal.read.Formats
@param long value
@param String href = null
@param String look = ""
@if(value == 0)
  <td class="number zero ${look}">0</td>
@elseif(href == null)
  <td class="number ${look}">${Formats.count(value)}</td>
@else
  <td class="number ${look}"><a href="${href}">${Formats.count(value)}</a></td>
@endif
