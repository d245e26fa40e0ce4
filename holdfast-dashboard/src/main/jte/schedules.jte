@import dev.holdfast.dashboard.internal.read.SchedulesPage
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.PageContext
@import dev.holdfast.internal.util.Durations
@import java.time.Instant
@param PageContext context
@param SchedulesPage page
!{boolean all = page.sourceStatus() == null;}
@template.part.layout(context = context, title = all ? "Schedules" : "Schedules · " + page.sourceStatus().source(), section = all ? "schedules" : "", content = @`
  @if(all)
    <div id="head" class="head">
      <div>
        <h1>Schedules</h1>
        <p class="soft">${Formats.count(page.slice().total(), "recurring job")}, the next to run first.</p>
      </div>
    </div>
  @else
    @template.part.sourceHead(context = context, sourceStatus = page.sourceStatus())
  @endif
  @template.part.unreadable(sources = page.unreadable())
  <section id="list" class="card" aria-label="Schedules">
    @if(page.schedules().isEmpty())
      @template.part.empty(title = "No schedules", text = "Add one with queue.schedules().put(…), or with holdfast schedule add.")
    @else
      <table class="stacked">
        <thead>
        <tr>
          <th scope="col">Schedule</th>
          <th scope="col">Queue</th>
          <th scope="col">When</th>
          <th scope="col">Next run</th>
          <th scope="col">After that</th>
          <th scope="col" class="number">Last run</th>
        </tr>
        </thead>
        <tbody>
        @for(SchedulesPage.Row row : page.schedules())
          <tr>
            <th scope="row">${row.name()}<small class="mono cut">${row.payload().text()}</small></th>
            <td data-label="Queue"><a href="${Url.of("source", row.source())}">@template.part.name(source = row.source())</a></td>
            @if(row.cron() != null)
              <td data-label="When">${row.description()}<small><code>${row.cron()}</code> ${row.zone()}</small></td>
            @else
              <td data-label="When">Every ${Durations.twoUnits(row.everyMillis())}</td>
            @endif
            <td data-label="Next run">
              @if(row.removedAt() != null)
                <span class="state">Suspended</span>
                <small>No live process declares it</small>
              @else
                @if(row.overdue())
                  <span class="state no-worker">Overdue</span>
                @else
                  @template.part.time(time = row.nextRuns().get(0))
                @endif
                <small>${Formats.utc(row.nextRuns().get(0))}</small>
              @endif
            </td>
            <td data-label="After that">
              @if(row.removedAt() != null)
                <small>Removed at ${Formats.utc(row.removedAt())}</small>
              @else
                @for(Instant run : row.nextRuns().subList(1, row.nextRuns().size()))
                  <small>${Formats.utc(run)}</small>
                @endfor
              @endif
            </td>
            <td data-label="Last run" class="number soft">
              @if(row.lastRun() == null)
                Not yet
              @else
                @template.part.time(time = row.lastRun())
              @endif
            </td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @template.part.pager(context = context, slice = page.slice())
`)
