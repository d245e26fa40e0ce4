@import dev.holdfast.dashboard.internal.read.PendingPage
@import dev.holdfast.dashboard.internal.read.Words
@import dev.holdfast.dashboard.internal.view.Visit
@param Visit visit
@param PendingPage page
!{String chosen = visit.params().text("consumer").orElse("");}
@template.part.layout(visit = visit, title = "Pending · " + page.standing().source(), content = @`
  @template.part.sourceHead(visit = visit, standing = page.standing())
  @if(page.total() == 0)
    <div class="card">@template.part.empty(title = "Nothing is pending", text = "Every entry that this group has read has been acknowledged.")</div>
  @else
    <div id="consumers-bar" class="bar"><h2>By consumer</h2></div>
    <ul id="consumers" class="card causes consumers" aria-label="Consumers">
      @for(PendingPage.Consumer consumer : page.consumers())
        <li class="${consumer.name().equals(chosen) ? "chosen" : null}">
          <span class="tally">${Words.count(consumer.pending())}</span>
          <div class="what">
            <a href="${visit.url("consumer", consumer.name().equals(chosen) ? "" : consumer.name())}" aria-current="${consumer.name().equals(chosen) ? "true" : null}" title="${consumer.name()}">${PendingPage.shortName(consumer.name())}</a>
            <progress max="${page.total()}" value="${consumer.pending()}" aria-hidden="true"></progress>
          </div>
          <span class="soft latest">${consumer.kind()}</span>
        </li>
      @endfor
    </ul>
    @template.part.pager(visit = visit, slice = page.slice())
    <div id="bar" class="bar">
      <div class="title">
        <h2>${page.entries().size() < page.matching() ? "The oldest " + page.entries().size() + " of " + Words.count(page.matching()) : "Oldest first"}</h2>
        @if(!chosen.isEmpty())
          <a href="${visit.url("consumer", "")}">Show every consumer</a>
        @endif
      </div>
    </div>
    <section id="list" class="card scroll" aria-label="Pending entries">
      @if(page.entries().isEmpty())
        @template.part.empty(title = "This consumer holds nothing now", text = "Its entries have been acknowledged or claimed.")
      @else
        <table>
          <thead>
          <tr>
            <th scope="col">Entry</th>
            <th scope="col" class="wide">Consumer</th>
            <th scope="col" class="number">Deliveries</th>
            <th scope="col" class="number">Idle</th>
          </tr>
          </thead>
          <tbody>
          @for(PendingPage.Entry entry : page.entries())
            <tr>
              <th scope="row" class="mono plain">${entry.id()}</th>
              <td class="wide">${PendingPage.shortName(entry.consumer())}</td>
              @template.part.number(value = entry.deliveries())
              <td class="number">${Words.duration(entry.idleMillis())}</td>
            </tr>
          @endfor
          </tbody>
        </table>
      @endif
    </section>
  @endif
`)
