package dev.holdfast.micrometer;

import dev.holdfast.SourceId;
import io.micrometer.core.instrument.Tags;

/** The tags that name a queue or a group. */
final class SourceTags {
    private SourceTags() {}

    /** A queue has an empty group, since Prometheus wants the same tags on all meters of one name. */
    static Tags of(SourceId source) {
        return Tags.of("source", source.name(), "group", source.group().orElse(""));
    }
}
