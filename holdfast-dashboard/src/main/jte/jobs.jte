@import dev.holdfast.admin.JobState
@import dev.holdfast.dashboard.internal.act.Action
@import dev.holdfast.dashboard.internal.read.JobsPage
@import dev.holdfast.dashboard.internal.read.SourceStatus
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.Visit
@param Visit visit
@param JobsPage page
!{SourceStatus standing = page.standing(); String state = Words.slug(page.state());}
!{boolean searching = !visit.params().search().isEmpty(); boolean paged = visit.params().text("cursor").isPresent();}
!{String timeHeading = switch (page.state()) { case ACTIVE -> "Started"; case DEAD -> "Died"; case COMPLETED -> "Completed"; default -> "Due"; };}
@template.part.layout(visit = visit, title = Words.label(page.state()) + " jobs · " + standing.source(), live = !searching && !paged, content = @`
  @template.part.sourceHead(visit = visit, standing = standing, actions = @`
    @if(!searching)
      <a class="button risky" data-ask href="${Url.of(Action.PURGE, standing.source(), "snapshot", page.snapshot())}">Purge waiting…</a>
    @elseif(page.listsWaitingJobs())
      <a class="button risky" data-ask href="${Url.purgeFound(page, visit.params().search())}">Purge the ${Words.count(page.jobs().size())} found…</a>
    @endif
  `)
  <div id="bar" class="bar">
    <nav class="segments" aria-label="State">
      @for(JobState choice : JobsPage.LISTED)
        @template.part.tab(href = visit.url("state", Words.slug(choice), "cursor", ""), label = Words.label(choice), current = choice == page.state(), count = choice == JobState.COMPLETED ? null : Long.valueOf(standing.count(Words.slug(choice))))
      @endfor
    </nav>
    @template.part.search(visit = visit, label = "Search by id, payload or error")
  </div>
  <section id="list" class="card" aria-label="${Words.label(page.state())} jobs">
    @if(!page.jobs().isEmpty())
      @template.part.jobTable(source = standing.source(), jobs = page.jobs(), timeHeading = timeHeading)
    @elseif(searching)
      @template.part.empty(title = "No match", text = page.next() == null ? "Try another state, or paste a whole id." : "There are more jobs than one search looks at.")
    @elseif(page.state() == JobState.COMPLETED)
      @template.part.empty(title = "No completed jobs are kept", text = "They are counted, but only listed if the queue's keepCompleted option keeps them.")
    @else
      @template.part.empty(title = paged ? "No more " + state + " jobs here" : "No " + state + " jobs", text = page.state() == JobState.READY && standing.count("upstream") > 0 ? "Items in the queue's plain keys become jobs when a worker takes them." : "They appear here as they come.")
    @endif
  </section>
  @if(searching || paged || page.next() != null)
    <nav class="pager" aria-label="Pages">
      @if(searching)
        <span>Found ${Words.count(page.jobs().size())} among ${paged ? "the next" : page.next() == null ? "all" : "the first"} ${Words.count(page.examined(), state + " job")}.</span>
      @endif
      @if(paged)
        <a class="button" href="${visit.url("cursor", "")}">Back to the start</a>
      @endif
      @if(page.next() != null)
        <a class="button" href="${visit.url("cursor", page.next())}">${searching ? "Search further" : "Next"}</a>
      @endif
    </nav>
  @endif
`)
