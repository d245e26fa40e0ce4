package dev.holdfast.dashboard.internal.read;

import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import java.time.Duration;
import java.util.stream.Stream;

/** How far back the charts go. */
public enum Span {
    QUARTER("15m", Duration.ofMinutes(15)),
    HOUR("1h", Duration.ofHours(1)),
    SIX_HOURS("6h", Duration.ofHours(6)),
    DAY("24h", Duration.ofDays(1));

    private final String label;
    private final Duration length;

    Span(String label, Duration length) {
        this.label = label;
        this.length = length;
    }

    static Span in(Params params) {
        String wanted = params.text("span").orElse(QUARTER.label);
        return Stream.of(values())
                .filter(span -> span.label.equals(wanted))
                .findFirst()
                .orElseThrow(() -> Refusal.badRequest("'span' must be 15m, 1h, 6h or 24h."));
    }

    public String label() {
        return label;
    }

    Duration length() {
        return length;
    }
}
