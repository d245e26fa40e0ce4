package dev.holdfast.internal.store;

import dev.holdfast.admin.History;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The samples that {@code history.lua} keeps for one partition or group, joined by straight lines. */
public final class Timeline {
    private static final long FINE = Duration.ofSeconds(10).toMillis();
    private static final long COARSE = Duration.ofMinutes(5).toMillis();
    private static final int FINE_SAMPLES = 360;

    /** Later versions may add fields. */
    private static final Pattern SAMPLE = Pattern.compile("\\d{1,18}( \\d{1,18}){4}( .*)?");

    private static final Pattern SPACE = Pattern.compile(" ");

    private record Sample(long time, long completed, long failed, long backlog, long waited) {
        static Sample parse(String text) {
            long[] fields = SPACE.splitAsStream(text)
                    .limit(5)
                    .mapToLong(Long::parseLong)
                    .toArray();
            return new Sample(fields[0], fields[1], fields[2], fields[3], fields[4]);
        }

        long oldestArrived() {
            return time - waited;
        }
    }

    private record Point(
            Instant time,
            double completedPerSecond,
            double failedPerSecond,
            long backlog,
            Duration waitingTime,
            boolean isEstimated)
            implements History.Point {}

    private final InterpolatedSeries completed = new InterpolatedSeries();
    private final InterpolatedSeries failed = new InterpolatedSeries();
    private final InterpolatedSeries backlog = new InterpolatedSeries();
    private final InterpolatedSeries waited = new InterpolatedSeries();

    /** The times with no samples: the end of each, by its start. */
    private final NavigableMap<Long, Long> gaps = new TreeMap<>();

    private final long start;
    private final long now;

    private Timeline(Reply reply) {
        List<Sample> samples = oldestFirst(reply);
        Sample first = samples.get(0);
        start = first.oldestArrived();
        now = samples.get(samples.size() - 1).time();

        // All that is known of the time before the first sample is when its oldest job arrived.
        Sample before = new Sample(start, first.completed(), first.failed(), 0, 0);
        join(before, before, false);
        for (int i = 0; i < samples.size(); i++) {
            Sample sample = samples.get(i);
            long usual = samples.size() - i > FINE_SAMPLES ? COARSE : FINE;
            join(before, sample, i == 0 || sample.time() - before.time() > 3 * usual);
            before = sample;
        }
    }

    /** Returns the history of a source, given a call that runs {@code history.lua} on each part with new arguments. */
    public static History read(Duration span, Function<Supplier<Json>, List<Reply>> script) {
        long millis = Limits.between("span", span, Duration.ofMillis(FINE), Duration.ofDays(1))
                .toMillis();
        long interval = millis <= FINE * FINE_SAMPLES ? FINE : COARSE;
        List<Timeline> parts = script.apply(() -> new Json().put("span", millis + interval)).stream()
                .map(reply -> new Timeline(reply.ok()))
                .toList();
        long now = parts.stream().mapToLong(part -> part.now).max().orElseThrow();
        long known = parts.stream().mapToLong(part -> part.start).min().orElseThrow();
        long first = Math.floorDiv(Math.max(known, now - millis) + interval - 1, interval) * interval;
        LongStream times = LongStream.iterate(first, time -> time < now, time -> time + interval);
        return new History(
                Duration.ofMillis(interval),
                LongStream.concat(times, LongStream.of(now))
                        .mapToObj(time -> sum(parts, time, interval))
                        .toList());
    }

    /** Passes over samples that are damaged, or that are from the future because the clock has been set back. */
    private static List<Sample> oldestFirst(Reply reply) {
        List<Sample> samples = new ArrayList<>(List.of(Sample.parse(reply.text())));
        reply.array().rest(Reply::text).stream()
                .filter(SAMPLE.asMatchPredicate())
                .map(Sample::parse)
                .forEachOrdered(sample -> {
                    if (sample.time() < samples.get(samples.size() - 1).time()) {
                        samples.add(sample);
                    }
                });
        Collections.reverse(samples);
        return samples;
    }

    private void join(Sample from, Sample to, boolean gap) {
        // Had a consumer gone on for longer, it would have left another sample.
        long workEnded = gap ? Math.min(from.time() + FINE, to.time()) : to.time();
        // A total falls only if it has been deleted.
        rise(completed, from.time(), workEnded, to.time(), Math.max(to.completed() - from.completed(), 0));
        rise(failed, from.time(), workEnded, to.time(), Math.max(to.failed() - from.failed(), 0));
        if (gap) {
            gaps.put(from.time(), to.time());
            boolean agesAreKnown = to.waited() > 0 || to.backlog() == 0;
            if (agesAreKnown && to.oldestArrived() > workEnded) {
                for (long empty : List.of(workEnded, to.oldestArrived())) {
                    backlog.put(empty, 0);
                    waited.put(empty, 0);
                }
            }
        }
        backlog.put(to.time(), (double) to.backlog());
        waited.put(to.time(), (double) to.waited());
    }

    private static void rise(InterpolatedSeries total, long from, long until, long level, long by) {
        double reached = total.at(from) + by;
        total.put(until, reached);
        total.put(level, reached);
    }

    private boolean isInGap(long time) {
        Map.Entry<Long, Long> gap = gaps.lowerEntry(time);
        return gap != null && time < gap.getValue();
    }

    private static History.Point sum(List<Timeline> parts, long time, long interval) {
        double completed = 0;
        double failed = 0;
        double backlog = 0;
        double waited = 0;
        for (Timeline part : parts) {
            completed += part.completed.at(time) - part.completed.at(time - interval);
            failed += part.failed.at(time) - part.failed.at(time - interval);
            backlog += part.backlog.at(time);
            waited = Math.max(waited, part.waited.at(time));
        }
        double seconds = interval / 1000.0;
        return new Point(
                Instant.ofEpochMilli(time),
                completed / seconds,
                failed / seconds,
                Math.round(backlog),
                Duration.ofMillis(Math.round(waited)),
                parts.stream().anyMatch(part -> part.isInGap(time)));
    }
}
