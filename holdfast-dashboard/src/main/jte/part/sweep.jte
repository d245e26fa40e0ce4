@import dev.holdfast.SourceId
@import dev.holdfast.dashboard.internal.act.Action
@import dev.holdfast.dashboard.internal.read.SweepStatus
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param SourceId source
@param SweepStatus sweep
!{boolean running = sweep.state() == SweepStatus.State.RUNNING;}
<section id="sweep" class="card sweep ${Formats.slug(sweep.state())}" aria-labelledby="sweep-title">
  <div>
    <p><strong id="sweep-title" role="status">${sweep.headline()}</strong>
      @if(running)
        <span class="soft">${Formats.count(sweep.done())} of ${Formats.count(sweep.total())}${sweep.rate() == null ? "" : ", at " + Formats.count(sweep.rate()) + " a second"}</span>
      @endif
    </p>
    <p class="soft cut">${sweep.error() != null ? sweep.error() : sweep.cause() == null ? "All causes" : Formats.shortError(sweep.cause())}${sweep.error() != null || sweep.search() == null ? "" : ", matching “" + sweep.search() + "”"}</p>
    @if(running)
      <progress aria-labelledby="sweep-title" max="${sweep.total()}" value="${sweep.done()}"></progress>
    @endif
  </div>
  @if(running && context.canWrite())
    @template.part.post(context = context, url = Url.of(Action.STOP_SWEEP, source), label = "Stop")
  @endif
</section>
