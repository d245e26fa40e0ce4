@import dev.holdfast.dashboard.internal.read.Sample
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Plots
@import dev.holdfast.internal.util.Durations
@import java.util.List
@param List<Sample> history
!{Sample now = Sample.last(history);}
<section id="charts" class="charts" aria-label="Charts">
  @template.part.chart(id = "throughput", title = "Throughput", value = Formats.rate(now.completedPerSecond()), unit = "jobs/s", columns = Plots.columns(history, Sample::completedPerSecond))
  @template.part.chart(id = "failures", title = "Failures", value = Formats.rate(now.failedPerSecond()), unit = "runs/s", columns = Plots.columns(history, Sample::failedPerSecond))
  @template.part.chart(id = "backlog", title = "Backlog", value = Formats.count(now.backlog()), unit = now.backlog() == 1 ? "job" : "jobs", columns = Plots.columns(history, Sample::backlog))
  @template.part.chart(id = "waiting", title = "Waiting time", value = Durations.twoUnits(now.waitingMillis()), unit = "oldest job", columns = Plots.columns(history, Sample::waitingMillis))
</section>
@if(history.stream().anyMatch(sample -> sample.estimated() && sample.backlog() > 0))
  <p class="note">A dashed line is an estimate, for a time in which no worker was recording.</p>
@endif
