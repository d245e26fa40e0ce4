@import dev.holdfast.dashboard.internal.read.Words
@param String href
@param String label
@param boolean current
@param Long count = null
<a href="${href}" aria-current="${current ? "page" : null}">${label}@if(count != null) <span class="count">${Words.count(count)}</span>@endif</a>
