@import dev.holdfast.dashboard.internal.view.Visit
@param Visit visit
@param String label
<form id="search-form" class="search" action="${visit.route().isEmpty() ? "./" : visit.route()}" role="search" aria-label="${label}">
  <input id="search" type="search" name="q" value="${visit.params().search()}" placeholder="${label}" aria-label="${label}" autocomplete="off" spellcheck="false">
  @template.part.hidden(fields = visit.searchFields())
</form>
