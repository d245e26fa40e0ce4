package dev.holdfast.dashboard.internal.read;

import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.SourceId;
import dev.holdfast.admin.WorkerInfo;
import dev.holdfast.dashboard.internal.http.Params;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A page of the queues and groups, and their history added up. */
public record Overview(
        List<Row> sources, List<Unreadable> unreadable, Slice slice, String span, List<Sample> history, int workers) {

    public record Row(Standing standing, List<Sample> history) {}

    /** A source whose stored data is damaged. It must not hide the others. */
    public record Unreadable(SourceId source, String error) {}

    public static Overview read(Sources sources, Params params) {
        Span span = Span.in(params);
        String wanted = params.search().toLowerCase(Locale.ROOT);
        List<SourceId> ids = sources.all().stream()
                .filter(id -> id.toString().toLowerCase(Locale.ROOT).contains(wanted))
                .toList();
        Slice slice = Slice.in(params, ids.size());
        List<Row> rows = new ArrayList<>();
        List<Unreadable> unreadable = new ArrayList<>();
        for (SourceId id : slice.of(ids)) {
            try {
                sources.listed(id)
                        .map(source ->
                                new Row(Standing.of(source), Sample.of(source.history(span.length()))))
                        .ifPresent(rows::add);
            } catch (RedisUnavailableException e) {
                throw e;
            } catch (HoldfastException e) {
                unreadable.add(new Unreadable(id, String.valueOf(e.getMessage())));
            }
        }
        List<Sample> sum = Sample.sum(rows.stream().map(Row::history).toList());
        return new Overview(rows, unreadable, slice, span.label(), sum, sources.workers().size());
    }

    public List<Row> rows(boolean queues) {
        return sources.stream()
                .filter(row -> row.standing().ofQueue() == queues)
                .toList();
    }

    public List<Standing> withStatus(Standing.Status status) {
        return sources.stream()
                .map(Row::standing)
                .filter(standing -> standing.status() == status)
                .toList();
    }
}
