@import dev.holdfast.SourceId
@import dev.holdfast.dashboard.internal.act.Action
@import dev.holdfast.dashboard.internal.read.SourceStatus
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.Visit
@import gg.jte.Content
@param Visit visit
@param SourceStatus standing
@param Content actions = null
!{SourceId source = standing.source();}
<div id="head" class="head">
  <div>
    <p class="kind">${standing.ofQueue() ? "Queue" : "Consumer group"} · ${Words.count(standing.workers(), "worker")}</p>
    <div class="title">
      <h1>@template.part.name(source = source)</h1>
      @template.part.state(state = standing.status())
    </div>
  </div>
  @if(visit.canWrite() && standing.ofQueue())
    <div class="actions">
      @if(standing.status() == SourceStatus.Status.PAUSED)
        @template.part.post(visit = visit, url = Url.of(Action.RESUME, source), label = "Resume", look = "primary")
      @else
        <a class="button" data-ask href="${Url.of(Action.PAUSE, source)}">Pause…</a>
      @endif
      ${actions}
    </div>
  @endif
</div>
<nav id="tabs" class="tabs" aria-label="${standing.ofQueue() ? "This queue" : "This group"}">
  @template.part.tab(href = Url.of("source", source), label = "Activity", current = visit.page().equals("source"))
  @if(standing.ofQueue())
    @template.part.tab(href = Url.of("jobs", source), label = "Jobs", current = visit.page().equals("jobs"))
  @else
    @template.part.tab(href = Url.of("pending", source), label = "Pending", current = visit.page().equals("pending"), count = standing.count("pending"))
  @endif
  @template.part.tab(href = Url.of("dead", source), label = "Dead letters", current = visit.page().equals("dead"), count = standing.count("dead"))
  @if(standing.ofQueue())
    @template.part.tab(href = Url.of("schedules", source), label = "Schedules", current = visit.page().equals("schedules"))
  @endif
</nav>
