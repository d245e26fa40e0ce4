@import dev.holdfast.dashboard.internal.view.Visit
@param Visit visit
@param String url
@param String label
@param String look = ""
<form method="post" action="${url}">
  @template.part.hidden(fields = visit.postFields())
  <button class="${look}">${label}</button>
</form>
