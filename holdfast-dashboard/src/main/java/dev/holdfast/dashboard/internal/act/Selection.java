package dev.holdfast.dashboard.internal.act;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.admin.SweepOptions;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.read.DeadFilter;
import dev.holdfast.dashboard.internal.read.Formats;
import dev.holdfast.dashboard.internal.read.Redacted;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * The dead letters that a retry or a purge of many takes: those of a snapshot that have the cause and match the search.
 *
 * @param cause its text, if one was chosen
 */
record Selection(
        Snapshot snapshot, DeadFilter filter, @Nullable String cause, long count) {

    /** With a cause or a search, this reads every dead letter, since a count that is confirmed must be exact. */
    static Selection in(Params params, DeadLetters letters, Redacted redacted) {
        DeadFilter filter = DeadFilter.in(params, redacted);
        // A parameter that got lost must not turn into "purge everything".
        if (filter.passesAll() && params.text("all").filter("true"::equals).isEmpty()) {
            throw Refusal.badRequest("Say which dead letters are meant: give 'id', 'cause', 'q' or 'all=true'.");
        }
        Snapshot snapshot = params.snapshot().orElseGet(letters::snapshot);
        Iterator<DeadLetter> rest =
                Refusal.ifIllegal(() -> letters.streamWithin(snapshot)).iterator();
        if (filter.passesAll()) {
            return new Selection(snapshot, filter, null, snapshot.count());
        }
        String cause = null;
        long count = 0;
        while (rest.hasNext()) {
            DeadLetter letter = rest.next();
            if (filter.passes(letter) && count++ == 0 && filter.causeKey() != null) {
                cause = redacted.cause(letter);
            }
        }
        return new Selection(snapshot, filter, cause, count);
    }

    SweepOptions options() {
        SweepOptions counted = SweepOptions.defaults().within(snapshot);
        return filter.passesAll() ? counted : counted.filter(filter::passes);
    }

    @Nullable
    String search() {
        return filter.search().isEmpty() ? null : filter.search();
    }

    String describe() {
        return (filter.passesAll() && count > 1 ? "all " : "") + Formats.count(count, "dead letter");
    }
}
