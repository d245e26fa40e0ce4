@import java.util.Map
@param Map<String, String> fields
@for(Map.Entry<String, String> field : fields.entrySet())
  <input type="hidden" name="${field.getKey()}" value="${field.getValue()}">
@endfor
