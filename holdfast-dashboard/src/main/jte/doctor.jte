@import dev.holdfast.dashboard.internal.read.DoctorPage
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.PageContext
@param PageContext context
@param DoctorPage page
<%-- Not live: a server that denies CONFIG would log each refusal. --%>
@template.part.layout(context = context, title = "Doctor", section = "doctor", live = false, content = @`
  <div id="head" class="head">
    <div>
      <h1>Doctor</h1>
      <p class="soft">${page.problems() == 0 ? "No problems" : Formats.count(page.problems(), "problem")} in ${Formats.count(page.slice().total(), "check")}</p>
    </div>
    <div class="actions"><a class="button" href="doctor">Check again</a></div>
  </div>
  @if(!page.rows(false).isEmpty())
    <ul id="findings" class="card findings" aria-label="Findings">
      @for(DoctorPage.Row finding : page.rows(false))
        <li>
          <div>@template.part.state(state = finding.level())</div>
          <div>
            <p class="kind">${Formats.label(finding.check())} · <bdi>${finding.subject()}</bdi></p>
            <p><strong>${finding.text()}</strong></p>
            <p>${finding.fix()}</p>
          </div>
        </li>
      @endfor
    </ul>
  @endif
  @if(!page.rows(true).isEmpty())
    <div id="bar" class="bar"><h2>Passed</h2></div>
    <section id="list" class="card" aria-label="Checks that passed">
      <table class="stacked passed">
        <thead>
        <tr>
          <th scope="col">Subject</th>
          <th scope="col">Check</th>
          <th scope="col">Finding</th>
        </tr>
        </thead>
        <tbody>
        @for(DoctorPage.Row finding : page.rows(true))
          <tr>
            <th scope="row"><bdi>${finding.subject()}</bdi></th>
            <td class="soft">${Formats.label(finding.check())}</td>
            <td>${finding.text()}</td>
          </tr>
        @endfor
        </tbody>
      </table>
    </section>
  @endif
  @template.part.pager(context = context, slice = page.slice())
`)
