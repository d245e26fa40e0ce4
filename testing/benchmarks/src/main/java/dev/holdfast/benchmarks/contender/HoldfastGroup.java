package dev.holdfast.benchmarks.contender;

import dev.holdfast.Group;
import dev.holdfast.Holdfast;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.RecoveryWatch;

/** A Holdfast consumer group, through the public API, on a stream that another client fills. */
public final class HoldfastGroup {
    /** Abandoned and new entries are numbered alike, so the new ones end in this. */
    private static final String NEW = "!";

    private final String url;
    private final RawStream stream;

    /** The latencies of new entries, and what recovery did while they were sampled. */
    public record Delivery(Latencies latencies, RecoveryWatch.Progress recovery) {}

    public HoldfastGroup(String url, RawStream stream) {
        this.url = url;
        this.stream = stream;
    }

    /** Enters a race to drain a group. */
    public Candidate draining() {
        return new Candidate("Holdfast", HoldfastQueue.CONCURRENCY, stream::fill, this::drain);
    }

    /** Sends new entries to a worker on default settings, in a group where this many others were left pending. */
    public Delivery deliver(Arrivals arrivals, int abandoned) throws InterruptedException {
        stream.fill(abandoned);
        stream.abandonAll();
        PacedRun run = new PacedRun(arrivals);
        RecoveryWatch recovery = new RecoveryWatch(abandoned);
        Latencies latencies;
        try (Holdfast holdfast = Holdfast.connect(url);
                Worker worker = holdfast.worker()
                        .handle(group(holdfast), job -> {
                            if (job.payload().endsWith(NEW)) {
                                run.handle(job.payload());
                            } else {
                                recovery.count(Payloads.numberOf(job.payload()));
                            }
                        })
                        .start()) {
            latencies = run.send((payload, delay) -> stream.add(payload + NEW));
        }
        return new Delivery(
                new Latencies(latencies.millis(), latencies.errors() + recovery.errors(stream.pending())),
                recovery.between(run.timedFrom(), run.timedUntil()));
    }

    private Outcome drain(int entries, int concurrency) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            Group<String> group = group(holdfast);
            Drain drain = new Drain(entries);
            try (Worker worker = holdfast.worker()
                    .concurrency(concurrency)
                    .handle(group, job -> drain.handle(job.payload()))
                    .start()) {
                return drain.finish(stream::pending);
            }
        }
    }

    private static Group<String> group(Holdfast holdfast) {
        return holdfast.topic(RawStream.KEY, String.class).group(RawStream.GROUP);
    }
}
