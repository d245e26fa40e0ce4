package dev.holdfast.dashboard.internal.read;

import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.dashboard.internal.http.Params;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The newest dead letters by cause, and a page of those that have the chosen cause and match the search.
 *
 * @param causes the largest groups
 * @param otherCauses how many smaller groups are left out
 */
public record DeadPage(
        Standing standing,
        long total,
        int examined,
        List<Cause> causes,
        int otherCauses,
        List<JobRow> jobs,
        Slice slice,
        @Nullable SweepStatus sweep) {

    private static final int MOST_CAUSES = 20;

    public static DeadPage read(Sources sources, Params params, @Nullable SweepStatus sweep) {
        SourceId id = Sources.idIn(params);
        Source<byte[]> source = sources.open(id);
        Redacted redacted = sources.redacted(id);
        CauseSummary summary = source.deadLetters().byCause();
        Optional<String> chosen = params.text("cause");
        List<JobRow> rows = summary.groups().stream()
                .filter(group -> chosen.map(Cause.keyOf(group.cause())::equals).orElse(true))
                .flatMap(group -> group.letters().stream())
                .sorted(Comparator.comparing(DeadLetter::lastFailedAt).reversed())
                .flatMap(letter -> JobRow.matching(params.search(), letter, redacted).stream())
                .toList();
        List<Cause> causes = summary.groups().stream()
                .limit(MOST_CAUSES)
                .map(group -> Cause.of(group, redacted))
                .toList();
        Slice slice = Slice.in(params, rows.size());
        return new DeadPage(
                Standing.of(source),
                summary.total(),
                summary.examined(),
                causes,
                summary.groups().size() - causes.size(),
                slice.of(rows),
                slice,
                sweep);
    }
}
