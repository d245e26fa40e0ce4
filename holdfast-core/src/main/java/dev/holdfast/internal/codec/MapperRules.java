package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import org.jspecify.annotations.Nullable;

/** The settings and annotations of an application that Holdfast overrules, because they would change a value. */
public final class MapperRules {
    private MapperRules() {}

    /** An empty list or text that is left out would arrive as null, so only what is null may be left out. */
    public static JsonInclude.Value keepEmptyValues(JsonInclude.Value inclusion) {
        JsonInclude.Include value = inclusion.getValueInclusion();
        JsonInclude.Include content = inclusion.getContentInclusion();
        boolean dropsEmpty = value == JsonInclude.Include.NON_EMPTY || value == JsonInclude.Include.NON_DEFAULT;
        boolean keepsContent = content == JsonInclude.Include.USE_DEFAULTS || content == JsonInclude.Include.CUSTOM;
        return inclusion
                .withValueInclusion(dropsEmpty ? JsonInclude.Include.NON_NULL : value)
                .withContentInclusion(keepsContent ? content : JsonInclude.Include.ALWAYS);
    }

    /** Unknown fields are skipped in any case, but one that is skipped unseen could be a renamed one. */
    public static JsonIgnoreProperties.@Nullable Value showUnknownFields(JsonIgnoreProperties.@Nullable Value ignored) {
        return ignored == null ? null : ignored.withoutIgnoreUnknown();
    }

    /** Returns whether a format says how much of a value is stored, which is then the application's decision. */
    public static boolean isChosen(JsonFormat.@Nullable Value format) {
        return format != null
                && (format.hasPattern()
                        || format.hasTimeZone()
                        || format.getShape().isNumeric());
    }

    /** Returns the ISO text of a time. A mapper that writes timestamps, or has a zone, would drop the time's zone. */
    public static String withZone(Object time) {
        return DateTimeFormatter.ISO_ZONED_DATE_TIME.format((TemporalAccessor) time);
    }
}
