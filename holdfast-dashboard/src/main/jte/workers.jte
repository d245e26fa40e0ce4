@import dev.holdfast.admin.Health
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.read.WorkersPage
@import dev.holdfast.dashboard.internal.view.Url
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param WorkersPage page
@template.part.layout(context = context, title = "Workers", section = "workers", content = @`
  <div id="head" class="head">
    <div>
      <h1>Workers</h1>
      <p class="soft">${Formats.count(page.slice().total())} live. One that falls silent leaves this list after 30 seconds.</p>
    </div>
  </div>
  <section id="list" class="card" aria-label="Workers">
    @if(page.workers().isEmpty())
      @template.part.empty(title = "No live workers", text = "Jobs are safe meanwhile, and run once a worker starts.")
    @else
      <table class="stacked">
        <thead>
        <tr>
          <th scope="col">Worker</th>
          <th scope="col">Health</th>
          <th scope="col">Holds</th>
          <th scope="col">Serves</th>
          <th scope="col" class="number">Started</th>
          <th scope="col" class="number">Last seen</th>
        </tr>
        </thead>
        <tbody>
        @for(WorkersPage.Row worker : page.workers())
          <tr>
            <th scope="row">${worker.name()}<small>${worker.host()}</small></th>
            <td data-label="Health">
              @template.part.state(state = worker.status())
              @if(worker.status() != Health.Status.UP)
                <small>${worker.detail()}</small>
              @endif
            </td>
            <td data-label="Holds"><span class="gauge"><progress max="${worker.concurrency()}" value="${worker.held()}" aria-hidden="true"></progress> ${Formats.count(worker.held())} of ${Formats.count(worker.concurrency())}</span></td>
            <td data-label="Serves">
              <span class="chips">
                @for(WorkersPage.Holding holding : worker.holds())
                  <a class="chip" href="${Url.held(holding.source())}">@template.part.name(source = holding.source()) <span class="count">${Formats.count(holding.jobs())}</span></a>
                @endfor
              </span>
            </td>
            <td data-label="Started" class="number soft">@template.part.time(time = worker.startedAt())</td>
            <td data-label="Last seen" class="number soft">@template.part.time(time = worker.lastSeenAt())</td>
          </tr>
        @endfor
        </tbody>
      </table>
    @endif
  </section>
  @template.part.pager(context = context, slice = page.slice())
`)
