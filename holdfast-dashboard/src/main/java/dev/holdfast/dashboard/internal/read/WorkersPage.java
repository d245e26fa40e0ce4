package dev.holdfast.dashboard.internal.read;

import dev.holdfast.SourceId;
import dev.holdfast.admin.Health;
import dev.holdfast.admin.WorkerInfo;
import dev.holdfast.dashboard.internal.http.Params;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;

/** A page of the live workers, those in trouble first. */
public record WorkersPage(List<Row> workers, Slice slice) {

    public record Row(
            String name,
            String host,
            Health.Status status,
            String detail,
            int concurrency,
            List<Holding> holds,
            Instant startedAt,
            Instant lastSeenAt) {

        public int held() {
            return holds.stream().mapToInt(Holding::jobs).sum();
        }
    }

    public record Holding(SourceId source, int jobs) {}

    public static WorkersPage read(SourceLookup sources, Params params) {
        List<Row> rows = sources.workers().stream()
                .sorted(Comparator.comparing(
                                (WorkerInfo worker) -> worker.health().isUp())
                        .thenComparing(WorkerInfo::name))
                .map(WorkersPage::row)
                .toList();
        Slice slice = Slice.in(params, rows.size());
        return new WorkersPage(slice.of(rows), slice);
    }

    private static Row row(WorkerInfo worker) {
        return new Row(
                worker.name(),
                worker.host(),
                worker.health().status(),
                worker.health().detail(),
                worker.concurrency(),
                worker.held().entrySet().stream()
                        .map(held -> new Holding(held.getKey(), held.getValue()))
                        .toList(),
                worker.startedAt(),
                worker.lastSeenAt());
    }
}
