@import dev.holdfast.dashboard.internal.read.Formats
@param String href
@param String label
@param boolean current
@param Long count = null
<a href="${href}" aria-current="${current ? "page" : null}">${label}@if(count != null) <span class="count">${Formats.count(count)}</span>@endif</a>
