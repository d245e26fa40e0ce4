@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param String url
@param String label
@param String look = ""
<form method="post" action="${url}">
  @template.part.hidden(fields = context.postFields())
  <button class="${look}">${label}</button>
</form>
