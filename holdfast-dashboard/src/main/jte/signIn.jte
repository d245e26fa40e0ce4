@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param String next
@param boolean refused
@template.part.layout(context = context, title = "Sign in", live = false, content = @`
  <div class="card alone">
    <form class="question" method="post" action="sign-in">
      @template.part.hidden(fields = context.postFields())
      <input type="hidden" name="next" value="${next}">
      <h1>Sign in</h1>
      @if(refused)
        <p class="alert bad" role="alert">That is not the token.</p>
      @endif
      <div class="field">
        <label for="token">Token</label>
        <input id="token" name="token" type="password" autocomplete="current-password" aria-describedby="token-hint" required autofocus>
        <small id="token-hint">The one that this dashboard was started with.</small>
      </div>
      <div class="actions"><button class="primary">Sign in</button></div>
    </form>
  </div>
`)
