@import dev.holdfast.dashboard.internal.read.Unreadable
@import java.util.List
@param List<Unreadable> sources
@for(Unreadable broken : sources)
  <p class="alert bad"><strong>@template.part.name(source = broken.source())</strong> cannot be read. ${broken.error()}</p>
@endfor
