@param String id
@param String title
@param String value
@param String unit
@param String columns
<figure id="${id}" class="card chart ${id}" data-columns="${columns}">
  <figcaption>
    <span class="label">${title}</span>
    <span class="figure">${value} <span class="unit">${unit}</span></span>
  </figcaption>
  <div class="plot" data-keep aria-hidden="true"></div>
</figure>
