@import dev.holdfast.SourceId
@import dev.holdfast.dashboard.internal.read.JobRow
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Url
@import java.util.List
@param SourceId source
@param List<JobRow> jobs
@param String timeHeading
!{boolean held = jobs.stream().anyMatch(job -> job.holder() != null);}
!{boolean failed = !held && jobs.stream().anyMatch(job -> job.error() != null);}
<table class="jobs">
  <thead>
  <tr>
    <th scope="col" class="id">Id</th>
    <th scope="col">Payload</th>
    @if(held || failed)
      <th scope="col" class="wide">${held ? "Held by" : "Last error"}</th>
    @endif
    <th scope="col" class="number attempts wide">Failures</th>
    <th scope="col" class="number when">${timeHeading}</th>
  </tr>
  </thead>
  <tbody>
  @for(JobRow job : jobs)
    <tr id="job-${job.id()}">
      <th scope="row"><a class="mono" href="${Url.job(source, job.id())}">${job.id()}</a></th>
      <td class="mono cut payload">${job.payload().text()}</td>
      @if(held)
        <td class="cut wide">${job.holder()}</td>
      @elseif(failed)
        <td class="cut wide" title="${job.error()}">${job.error() == null ? "" : Formats.shortError(job.error())}</td>
      @endif
      @template.part.number(value = job.attempts(), look = "wide")
      <td class="number soft">@template.part.time(time = job.time())</td>
    </tr>
  @endfor
  </tbody>
</table>
