@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param int status
@param String message
!{String title = switch (status) { case 401, 403 -> "Not allowed"; case 404 -> "Not found"; case 409 -> "Not now"; case 502 -> "Redis refused"; case 503 -> "Redis is not answering"; case 500 -> "Something went wrong"; default -> "That cannot be done"; };}
!{boolean retrying = status > 500 && !context.isPost();}
@template.part.layout(context = context, title = title, live = retrying, content = @`
  <div id="problem" class="card alone">
    <div id="question" class="question" role="alert">
      <div>
        <p class="kind">Error ${status}</p>
        <h1 id="question-title">${title}</h1>
      </div>
      <p>${message}</p>
      @if(retrying)
        <p class="soft">This page keeps trying, and comes back by itself.</p>
      @else
        <div class="actions"><a class="button" data-dismiss href="./">Go back</a></div>
      @endif
    </div>
  </div>
`)
