@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param String label
<form id="search-form" class="search" action="${context.route().isEmpty() ? "./" : context.route()}" role="search" aria-label="${label}">
  <input id="search" type="search" name="q" value="${context.params().search()}" placeholder="${label}" aria-label="${label}" autocomplete="off" spellcheck="false">
  @template.part.hidden(fields = context.searchFields())
</form>
