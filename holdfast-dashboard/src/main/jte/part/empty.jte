@param String title
@param String text
<div class="empty">
  <p class="empty-title">${title}</p>
  <p>${text}</p>
</div>
