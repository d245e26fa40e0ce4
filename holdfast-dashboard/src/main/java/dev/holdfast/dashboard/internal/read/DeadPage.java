package dev.holdfast.dashboard.internal.read;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.holdfast.Source;
import dev.holdfast.SourceId;
import dev.holdfast.admin.CauseSummary;
import dev.holdfast.admin.DeadLetter;
import dev.holdfast.admin.Snapshot;
import dev.holdfast.dashboard.internal.http.Params;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The newest dead letters that match the search, by cause, and a page of those that have the chosen cause.
 *
 * @param causes the largest groups
 * @param otherCauses how many smaller groups are left out
 * @param snapshot keeps an action to the dead letters that there were when this was read
 */
public record DeadPage(
        @JsonProperty(SourceStatus.JSON_NAME) SourceStatus sourceStatus,
        long total,
        int examined,
        List<Cause> causes,
        int otherCauses,
        List<JobRow> jobs,
        Slice slice,
        String snapshot,
        @Nullable SweepStatus sweep) {

    private static final int MOST_CAUSES = 20;

    public static DeadPage read(SourceLookup sources, Params params, @Nullable SweepStatus sweep) {
        SourceId id = SourceLookup.idIn(params);
        Source<byte[]> source = sources.open(id);
        Redacted redacted = sources.redacted(id);
        DeadFilter filter = DeadFilter.in(params, redacted);
        Snapshot snapshot = source.deadLetters().snapshot();
        CauseSummary summary = source.deadLetters().byCause();
        Map<String, List<JobRow>> byCause = new LinkedHashMap<>();
        List<JobRow> rows = new ArrayList<>();
        for (DeadLetter letter : newestFirst(summary)) {
            JobRow.matching(filter.search(), letter, redacted).ifPresent(row -> {
                String cause = redacted.cause(letter);
                byCause.computeIfAbsent(cause, same -> new ArrayList<>()).add(row);
                if (filter.passesCause(cause)) {
                    rows.add(row);
                }
            });
        }
        List<Cause> causes = byCause.entrySet().stream()
                .map(group -> Cause.of(group.getKey(), group.getValue()))
                .sorted(Comparator.comparingInt(Cause::count).reversed())
                .limit(MOST_CAUSES)
                .toList();
        Slice slice = Slice.in(params, rows.size());
        return new DeadPage(
                SourceStatus.of(source),
                summary.total(),
                summary.examined(),
                causes,
                byCause.size() - causes.size(),
                slice.of(rows),
                slice,
                snapshot.toString(),
                sweep);
    }

    /** The summary's own groups go by the text before redaction, so not even their order may show. */
    private static List<DeadLetter> newestFirst(CauseSummary summary) {
        return summary.groups().stream()
                .flatMap(group -> group.letters().stream())
                .sorted(Comparator.comparing(DeadLetter::lastFailedAt)
                        .thenComparing(DeadLetter::id)
                        .reversed())
                .toList();
    }
}
