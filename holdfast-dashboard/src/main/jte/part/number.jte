@import dev.holdfast.dashboard.internal.read.Words
@param long value
@param String href = null
@param String look = ""
@if(value == 0)
  <td class="number zero ${look}">0</td>
@elseif(href == null)
  <td class="number ${look}">${Words.count(value)}</td>
@else
  <td class="number ${look}"><a href="${href}">${Words.count(value)}</a></td>
@endif
