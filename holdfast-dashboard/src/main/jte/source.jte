@import dev.holdfast.dashboard.internal.read.SourcePage
@import dev.holdfast.dashboard.internal.read.Standing
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.Visit
@import java.util.List
@import java.util.Map
@param Visit visit
@param SourcePage page
!{Standing standing = page.standing();}
!{List<String> present = standing.ofQueue() ? List.of("ready", "active", "delayed", "blocked", "dead", "upstream") : List.of("lag", "pending", "active", "ready", "delayed", "dead");}
@template.part.layout(visit = visit, title = standing.source().toString(), content = @`
  @template.part.sourceHead(visit = visit, standing = standing)
  @if(standing.status() == Standing.Status.NO_WORKER)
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
      <dl class="facts">
        @for(String name : present)
          <div>
            @if(name.equals("dead") || name.equals("pending"))
              <dt><a href="${Url.of(name, standing.source())}">${Words.label(name)}</a></dt>
            @elseif(standing.ofQueue() && !name.equals("upstream"))
              <dt><a href="${Url.of("jobs", standing.source(), "state", name)}">${Words.label(name)}</a></dt>
            @else
              <dt>${Words.label(name)}</dt>
            @endif
            <dd class="${standing.count(name) == 0 ? "zero" : null}">${Words.count(standing.count(name))}</dd>
          </div>
        @endfor
      </dl>
    </section>
    <section class="card">
      <header><h2>All time</h2></header>
      <dl class="facts">
        @for(Map.Entry<String, Long> count : standing.counts().entrySet())
          @if(!present.contains(count.getKey()))
            <div><dt>${Words.label(count.getKey())}</dt><dd class="${count.getValue() == 0 ? "zero" : null}">${Words.count(count.getValue())}</dd></div>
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
