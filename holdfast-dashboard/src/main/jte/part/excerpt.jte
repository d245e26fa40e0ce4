@import dev.holdfast.dashboard.internal.read.Excerpt
@import dev.holdfast.dashboard.internal.read.Formats
@import dev.holdfast.dashboard.internal.view.Json
@param String id
@param String title
@param Excerpt excerpt
<section id="${id}" class="card">
  <header>
    <h2>${title}</h2>
    <span class="soft">${Formats.bytes(excerpt.bytes())}${excerpt.truncated() ? ", of which this is the start" : ""}</span>
  </header>
  <pre tabindex="0">${Json.indented(excerpt.text())}</pre>
</section>
