@import dev.holdfast.dashboard.internal.read.SourcePage
@import dev.holdfast.dashboard.internal.read.SourceStatus
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.Visit
@import java.util.List
@import java.util.Map
@param Visit visit
@param SourcePage page
!{SourceStatus standing = page.standing();}
!{List<String> present = standing.ofQueue() ? List.of("ready", "active", "delayed", "blocked", "dead", "upstream") : List.of("lag", "pending", "active", "ready", "delayed", "dead");}
@template.part.layout(visit = visit, title = standing.source().toString(), content = @`
  @template.part.sourceHead(visit = visit, standing = standing)
  @if(standing.status() == SourceStatus.Status.NO_WORKER)
    <p class="alert">No live worker serves this ${standing.ofQueue() ? "queue" : "group"}. Its jobs are safe, and run once one starts.</p>
  @endif
  <div id="bar" class="bar">
    <h2>The last ${page.span()}</h2>
    @template.part.spans(visit = visit, span = page.span())
  </div>
  @template.part.charts(history = page.history())
  <div id="counts" class="columns">
    <section class="card">
      <header><h2>Now</h2></header>
      <dl class="facts counts">
        @for(String name : present)
          @template.part.count(name = name, value = standing.count(name), href = Url.counted(standing.source(), name))
        @endfor
      </dl>
    </section>
    <section class="card">
      <header><h2>All time</h2></header>
      <dl class="facts counts">
        @for(Map.Entry<String, Long> count : standing.counts().entrySet())
          @if(!present.contains(count.getKey()))
            @template.part.count(name = count.getKey(), value = count.getValue())
          @endif
        @endfor
      </dl>
    </section>
    @if(standing.ofQueue())
      <section class="card">
        <header><h2>Options</h2></header>
        @if(page.options().isEmpty())
          @template.part.empty(title = "All as by default", text = "No limits, one partition, and dead letters kept until they are removed.")
        @else
          <dl class="facts">
            @for(Map.Entry<String, String> option : page.options().entrySet())
              <div><dt>${Words.label(option.getKey())}</dt><dd>${option.getValue()}</dd></div>
            @endfor
          </dl>
        @endif
      </section>
    @endif
  </div>
`)
