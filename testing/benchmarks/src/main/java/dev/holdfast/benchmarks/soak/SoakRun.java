package dev.holdfast.benchmarks.soak;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.holdfast.Holdfast;
import dev.holdfast.RetryPolicy;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Table;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;

/** Feeds every feature to one worker that stays and a series of others that come and go, and reads the gauges. */
final class SoakRun {
    private static final int JOBS_A_SECOND = 50;
    private static final int SAMPLES = 12;
    private static final Duration VISIT = Duration.ofSeconds(5);
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final String url;
    private final Holdfast producer;
    private final Duration length;
    private final int jobs;
    private final List<Feed> feeds;
    private final List<Gauge> gauges;
    private final Table samples;

    SoakRun(String url, Holdfast producer, List<Gauge> gauges, Duration length) {
        this.url = url;
        this.producer = producer;
        this.length = length;
        this.jobs = (int) Math.max(1, length.toMillis() * JOBS_A_SECOND / 1_000);
        this.feeds = new Feeds(producer, jobs).all();
        this.gauges = gauges;
        this.samples = new Table(cells("Minute", Gauge::name));
    }

    /** Runs to the end, prints the findings, and says whether every job was accounted for and every audit was clean. */
    boolean run(PrintWriter out, PrintWriter progress) throws InterruptedException {
        // A thread for each feed, so that one that waits for Redis does not slow the others.
        ExecutorService senders = Executors.newFixedThreadPool(feeds.size());
        try (Holdfast resident = Holdfast.connect(url);
                Worker worker = work(resident)) {
            long start = System.nanoTime();
            CompletableFuture<Void> sending = CompletableFuture.allOf(feeds.stream()
                    .map(feed -> CompletableFuture.runAsync(() -> send(feed, start), senders))
                    .toArray(CompletableFuture<?>[]::new));
            for (int sample = 1; sample <= SAMPLES; sample++) {
                visitAndSample(start, start + length.toNanos() / SAMPLES * sample);
                progress.println("Took sample " + sample + " of " + SAMPLES + ".");
            }
            sending.join();
            awaitTheEnd();
        } finally {
            senders.shutdownNow();
        }
        samples.row(cells("Growth", gauge -> Numbers.value(gauge.growth())))
                .row(cells("Verdict", gauge -> gauge.isFlat() ? "flat" : "growing"));
        out.print("### Samples\n\n" + samples + "\n\n");
        return account(out);
    }

    private void send(Feed feed, long start) {
        for (int number = 0; number < jobs; number++) {
            LockSupport.parkNanos(start + SECONDS.toNanos(number) / JOBS_A_SECOND - System.nanoTime());
            feed.send().accept(number);
        }
    }

    /** Each sample is taken at the end of a visit, so that all find the same number of workers. */
    private void visitAndSample(long start, long sampleAt) throws InterruptedException {
        long visits = Math.max(1, (sampleAt - System.nanoTime()) / VISIT.toNanos());
        for (long left = visits; left > 0; left--) {
            try (Holdfast visitor = Holdfast.connect(url);
                    Worker worker = work(visitor)) {
                NANOSECONDS.sleep((sampleAt - System.nanoTime()) / left);
                if (left == 1) {
                    String minute = Numbers.value((System.nanoTime() - start) / 60e9);
                    samples.row(cells(minute, gauge -> Numbers.value(gauge.read())));
                }
            }
        }
    }

    private Worker work(Holdfast holdfast) {
        Worker.Builder worker = holdfast.worker().retry(RetryPolicy.fixed(Duration.ofMillis(100)));
        feeds.forEach(feed -> worker.handle(feed.source().apply(holdfast), feed.handler()));
        return worker.start();
    }

    private void awaitTheEnd() throws InterruptedException {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (feeds.stream().anyMatch(feed -> feed.unfinished().getAsLong() > 0) && System.nanoTime() - deadline < 0) {
            Thread.sleep(100);
        }
    }

    private boolean account(PrintWriter out) {
        Table table = new Table("Feature", "Jobs", "Unfinished", "Errors", "Audit");
        boolean sound = true;
        for (Feed feed : feeds) {
            long unfinished = feed.unfinished().getAsLong();
            long errors = feed.errors().getAsLong();
            List<String> problems = feed.source().apply(producer).audit().problems();
            table.row(
                    feed.name(),
                    Numbers.count(feed.sent().getAsLong()),
                    Numbers.count(unfinished),
                    Numbers.count(errors),
                    problems.isEmpty() ? "clean" : String.join(" ", problems));
            sound &= unfinished == 0 && errors == 0 && problems.isEmpty();
        }
        out.print("### Jobs\n\n" + table + "\n");
        out.flush();
        return sound;
    }

    private String[] cells(String first, Function<Gauge, String> cell) {
        return Stream.concat(Stream.of(first), gauges.stream().map(cell)).toArray(String[]::new);
    }
}
