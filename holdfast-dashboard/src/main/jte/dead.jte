@import dev.holdfast.SourceId
@import dev.holdfast.dashboard.internal.act.Action
@import dev.holdfast.dashboard.internal.read.Cause
@import dev.holdfast.dashboard.internal.read.DeadPage
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param DeadPage page
!{SourceId source = page.sourceStatus().source(); String chosen = context.params().text("cause").orElse("");}
!{String search = context.params().search(); int listed = page.slice().total();}
!{String which = chosen.isEmpty() && search.isEmpty() ? "all" : page.examined() < page.total() ? "these" : listed == 1 ? "this one" : "these " + Formats.count(listed);}
@template.part.layout(context = context, title = "Dead letters · " + source, content = @`
  @template.part.sourceHead(context = context, sourceStatus = page.sourceStatus())
  @if(page.sweep() != null)
    @template.part.sweep(context = context, source = source, sweep = page.sweep())
  @endif
  @if(page.total() == 0)
    <div class="card">@template.part.empty(title = "No dead letters", text = "A job comes here when it has used up its attempts, or has failed for good.")</div>
  @else
    <div id="causes-bar" class="bar">
      <div>
        <h2>By cause</h2>
        @if(!search.isEmpty())
          <p class="soft">Only those that match <q>${search}</q>. <a href="${context.url("q", "", "from", "")}">Clear the search</a></p>
        @endif
        @if(page.examined() < page.total())
          <p class="soft">Among the newest ${Formats.count(page.examined())} of ${Formats.count(page.total())}. Retry and purge count the older ones too, and ask first.
            @if(page.sourceStatus().ofQueue())
              <a href="${Url.of("jobs", source, "state", "dead")}">Browse from the oldest</a>
            @endif
          </p>
        @endif
      </div>
      @if(context.canWrite() && listed > 0)
        <div class="actions">
          <a class="button" data-ask href="${Url.sweep(Action.RETRY_DEAD, page, chosen, search, listed)}">Retry ${which}…</a>
          <a class="button risky" data-ask href="${Url.sweep(Action.PURGE_DEAD, page, chosen, search, listed)}">Purge ${which}…</a>
        </div>
      @endif
    </div>
    <ul id="causes" class="card causes" aria-label="Causes" hidden="${page.causes().isEmpty()}">
      @for(Cause cause : page.causes())
        <li id="cause-${cause.key()}" class="${cause.key().equals(chosen) ? "chosen" : null}">
          <span class="tally">${Formats.count(cause.count())}</span>
          <div class="what">
            <a id="text-${cause.key()}" href="${context.url("cause", cause.key().equals(chosen) ? "" : cause.key(), "from", "")}" title="${cause.text()}" aria-current="${cause.key().equals(chosen) ? "true" : null}">${Formats.shortError(cause.text())}</a>
            <progress max="${page.examined()}" value="${cause.count()}" aria-hidden="true"></progress>
          </div>
          <span class="soft latest">Latest: @template.part.time(time = cause.lastFailedAt())</span>
          @if(context.canWrite())
            <div class="actions">
              <a class="button" data-ask aria-describedby="text-${cause.key()}" href="${Url.sweep(Action.RETRY_DEAD, page, cause.key(), search, cause.count())}">Retry…</a>
              <a class="button risky" data-ask aria-describedby="text-${cause.key()}" href="${Url.sweep(Action.PURGE_DEAD, page, cause.key(), search, cause.count())}">Purge…</a>
            </div>
          @endif
        </li>
      @endfor
      @if(page.otherCauses() > 0)
        <li class="soft rest">And ${Formats.count(page.otherCauses(), "rarer cause")}.</li>
      @endif
    </ul>
    <div id="bar" class="bar">
      <div class="title">
        <h2>${chosen.isEmpty() ? "Newest first" : "With this cause"}</h2>
        @if(!chosen.isEmpty())
          <a href="${context.url("cause", "", "from", "")}">Show every cause</a>
        @endif
      </div>
      @template.part.search(context = context, label = "Search by id, payload or error")
    </div>
    <section id="list" class="card" aria-label="Dead letters">
      @if(page.jobs().isEmpty())
        @template.part.empty(title = "No match", text = "The search looked at the newest " + Formats.count(page.examined(), "dead letter") + ".")
      @else
        @template.part.jobTable(source = source, jobs = page.jobs(), timeHeading = "Died")
      @endif
    </section>
    @template.part.pager(context = context, slice = page.slice())
  @endif
`)
