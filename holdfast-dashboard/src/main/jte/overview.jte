@import dev.holdfast.dashboard.internal.read.Overview
@import dev.holdfast.dashboard.internal.read.SourceStatus
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.PageContext
@import java.util.List
@param PageContext context
@param Overview page
!{boolean filtered = !context.params().search().isEmpty();}
!{List<SourceStatus> stranded = page.withStatus(SourceStatus.Status.NO_WORKER);}
@template.part.layout(context = context, title = "Overview", section = "overview", content = @`
  <div id="head" class="head">
    <div>
      <h1>Overview</h1>
      <p class="soft">${Formats.count(page.rows(true).size(), "queue")} · ${Formats.count(page.rows(false).size(), "group")}${page.slice().whole() ? "" : " on this page"} · ${Formats.count(page.workers(), "worker")}</p>
    </div>
    @if(filtered || page.slice().total() > 0)
      <div class="actions">
        @template.part.search(context = context, label = "Filter by name")
        @template.part.spans(context = context, span = page.span())
      </div>
    @endif
  </div>
  @template.part.unreadable(sources = page.unreadable())
  @if(page.troubledWorkers() > 0)
    <p class="alert bad"><a href="workers">${Formats.count(page.troubledWorkers(), "worker")}</a> ${page.troubledWorkers() == 1 ? "is" : "are"} stuck or cut off.</p>
  @endif
  @if(stranded.size() > 3)
    <p class="alert"><strong>${Formats.count(stranded.size())} queues or groups</strong> below have jobs waiting, and no live worker.</p>
  @else
    @for(SourceStatus one : stranded)
      <p class="alert"><a href="${Url.of("source", one.source())}">@template.part.name(source = one.source())</a> has ${Formats.count(one.backlog(), "job")} waiting, and no live worker serves it.</p>
    @endfor
  @endif
  @if(!page.sources().isEmpty())
    @template.part.charts(history = page.history())
    @template.part.sourceTable(rows = page.rows(true), queues = true)
    @template.part.sourceTable(rows = page.rows(false), queues = false)
  @elseif(filtered)
    <div class="card">@template.part.empty(title = "Nothing has that name", text = "The filter looks at the names of queues, topics and groups.")</div>
  @elseif(page.unreadable().isEmpty())
    <div class="card empty">
      <p class="empty-title">No queues yet</p>
      <p>A queue appears here with its first job or worker. If you expected some, check the server and the namespace.</p>
      <p><code>holdfast enqueue emails hello</code></p>
    </div>
  @endif
  @template.part.pager(context = context, slice = page.slice())
`)
