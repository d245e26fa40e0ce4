package dev.holdfast.dashboard.internal.read;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.holdfast.Source;
import dev.holdfast.admin.Health;
import dev.holdfast.admin.WorkerInfo;
import dev.holdfast.dashboard.internal.http.Params;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * A page of the queues and groups, and their history added up.
 *
 * @param troubledWorkers how many of the workers are stuck or cut off
 */
public record Overview(
        List<Row> sources,
        List<Unreadable> unreadable,
        Slice slice,
        String span,
        List<Sample> history,
        int workers,
        int troubledWorkers) {

    public record Row(@JsonProperty(SourceStatus.JSON_NAME) SourceStatus sourceStatus, List<Sample> history) {}

    public static Overview read(SourceLookup sources, Params params) {
        Span span = Span.in(params);
        String wanted = params.search().toLowerCase(Locale.ROOT);
        List<Source<byte[]>> found = sources.all().stream()
                .filter(source ->
                        source.id().toString().toLowerCase(Locale.ROOT).contains(wanted))
                .toList();
        Slice slice = Slice.in(params, found.size());
        List<Row> rows = new ArrayList<>();
        List<Unreadable> unreadable = Unreadable.among(
                slice.of(found), source -> rows.add(new Row(SourceStatus.of(source), span.historyOf(source))));
        List<Sample> sum = Sample.sum(rows.stream().map(Row::history).toList());
        List<WorkerInfo> workers = sources.workers();
        int troubled = (int) workers.stream().filter(Overview::isInTrouble).count();
        return new Overview(rows, unreadable, slice, span.label(), sum, workers.size(), troubled);
    }

    /** One that is closing is not up either, but that is every deployment. */
    private static boolean isInTrouble(WorkerInfo worker) {
        return !worker.health().isUp() && worker.health().status() != Health.Status.CLOSED;
    }

    public List<Row> rows(boolean queues) {
        return sources.stream()
                .filter(row -> row.sourceStatus().ofQueue() == queues)
                .toList();
    }

    public List<SourceStatus> withStatus(SourceStatus.Status status) {
        return sources.stream()
                .map(Row::sourceStatus)
                .filter(sourceStatus -> sourceStatus.status() == status)
                .toList();
    }
}
