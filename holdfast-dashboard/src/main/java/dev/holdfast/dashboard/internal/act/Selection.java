package dev.holdfast.dashboard.internal.act;

import dev.holdfast.admin.CauseGroup;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.read.Cause;
import dev.holdfast.dashboard.internal.read.Redacted;
import dev.holdfast.dashboard.internal.read.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All the dead letters of a source, or those of one cause.
 *
 * @param exact false if older ones, which were not examined, may have the cause too
 */
record Selection(SweepOptions options, @Nullable String cause, long count, boolean exact) {

    /** Returns nothing if there are none of the cause any more. */
    static Optional<Selection> in(Params params, DeadLetters letters, Redacted redacted) {
        String key = params.text("cause").orElse(null);
        if (key == null) {
            // A parameter that got lost must not turn into "purge everything".
            if (params.text("all").filter("true"::equals).isEmpty()) {
                throw Refusal.badRequest("Say which dead letters are meant: give 'id', 'cause' or 'all=true'.");
            }
            return Optional.of(new Selection(SweepOptions.defaults(), null, letters.count(), true));
        }
        CauseSummary summary = letters.byCause();
        return summary.groups().stream()
                .filter(group -> Cause.keyOf(group.cause()).equals(key))
                .findFirst()
                .map(group -> of(group, summary.isComplete(), redacted));
    }

    private static Selection of(CauseGroup group, boolean exact, Redacted redacted) {
        String cause = group.cause();
        return new Selection(
                SweepOptions.defaults().filter(letter -> letter.cause().equals(cause)),
                redacted.error(cause),
                group.letters().size(),
                exact);
    }

    String describe() {
        String letters = Words.count(count, "dead letter");
        if (cause == null) {
            return count == 1 ? letters : "all " + letters;
        }
        return exact ? letters : "at least " + letters;
    }
}
