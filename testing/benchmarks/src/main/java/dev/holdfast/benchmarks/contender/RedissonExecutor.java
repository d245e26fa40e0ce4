package dev.holdfast.benchmarks.contender;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.holdfast.benchmarks.measure.Arrivals;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Latencies;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.PacedRun;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;
import java.util.function.Consumer;
import org.redisson.Redisson;
import org.redisson.api.RExecutorService;
import org.redisson.api.RedissonClient;
import org.redisson.api.WorkerOptions;
import org.redisson.config.Config;

/**
 * Redisson's executor service. Tasks go through {@code execute}, which spares them a result. The retry of unfinished
 * tasks stays on, as Holdfast's leases do.
 */
public final class RedissonExecutor implements BulkContender {
    private final String url;

    public RedissonExecutor(String url) {
        this.url = url;
    }

    @Override
    public String name() {
        return "Redisson executor";
    }

    @Override
    public TunedSetting concurrency() {
        return TunedSetting.of("workers", 16, 64, 256, 1_024);
    }

    @Override
    public void fill(int jobs) throws InterruptedException {
        enqueueInBulk(jobs, 2);
    }

    @Override
    public Outcome drain(int jobs, int workers) throws InterruptedException {
        try (Client client = new Client(url);
                HandlerThreads threads = new HandlerThreads()) {
            Drain drain = new Drain(jobs);
            try (Running worker = client.work(threads, workers, drain::handle)) {
                return drain.finish(client.executor::getTaskCount);
            }
        }
    }

    @Override
    public Outcome enqueueInBulk(int jobs, int callers) throws InterruptedException {
        try (Client client = new Client(url)) {
            return new Callers(callers, BULK_SIZE)
                    .time(
                            jobs,
                            first -> client.executor.execute(Payloads.batch(first, BULK_SIZE, jobs).stream()
                                    .map(RedissonTask::new)
                                    .toArray(Runnable[]::new)),
                            client.executor::getTaskCount);
        }
    }

    @Override
    public Outcome enqueueSingly(int jobs, int callers) throws InterruptedException {
        try (Client client = new Client(url)) {
            return new Callers(callers, 1)
                    .time(jobs, number -> client.add(Payloads.of(number)), client.executor::getTaskCount);
        }
    }

    @Override
    public Latencies deliver(Arrivals arrivals) throws InterruptedException {
        PacedRun run = new PacedRun(arrivals);
        try (Client producer = new Client(url);
                Client consumer = new Client(url);
                HandlerThreads threads = new HandlerThreads();
                Running worker = consumer.work(threads, DEFAULT_CONCURRENCY, run::handle)) {
            return run.sendBlocking(producer::add);
        }
    }

    private static final class Client implements AutoCloseable {
        private final RedissonClient redisson;
        private final RExecutorService executor;

        Client(String url) {
            Config config = new Config();
            // Its default of 32 event loops only adds switching on a small machine.
            config.setNettyThreads(Runtime.getRuntime().availableProcessors());
            config.useSingleServer()
                    .setAddress(url)
                    .setConnectionMinimumIdleSize(SINGLE_CALLERS)
                    .setConnectionPoolSize(SINGLE_CALLERS)
                    // On a busy machine, a call that timed out and was sent again would count as a repeated job.
                    .setTimeout(60_000);
            redisson = Redisson.create(config);
            executor = redisson.getExecutorService("bench");
        }

        void add(String payload) {
            executor.execute(new RedissonTask(payload));
        }

        @SuppressWarnings("unchecked") // Every task is a RedissonTask, though of another class loader.
        Running work(HandlerThreads threads, int workers, Consumer<String> handler) {
            executor.registerWorkers(WorkerOptions.defaults()
                    .workers(workers)
                    .executorService(threads.executor())
                    .tasksInjector(task -> ((Consumer<Consumer<String>>) task).accept(handler)));
            return executor::deregisterWorkers;
        }

        @Override
        public void close() {
            // After a worker has run, Redisson waits out the whole of this time.
            redisson.shutdown(0, 200, MILLISECONDS);
        }
    }
}
