package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.PLAIN;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.contender.BulkContender;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.testsupport.FaultProxy;
import java.util.List;

/** The scenarios that measure what a queue costs Redis while nothing runs. Neither varies, so each has one round. */
final class Footprint {
    private static final int WAITING_JOBS = 100_000;
    private static final int IDLE_MILLIS = 20_000;

    private record Memory(double bytesPerJob, long errors) {}

    private Footprint() {}

    static Section memory(Rig rig) throws InterruptedException {
        int jobs = rig.effort().scale(WAITING_JOBS);
        Table table = new Table("Contender", "Bytes/job", "Jobs", "Errors");
        Memory holdfast = weigh(rig, rig.holdfast(), jobs, table);
        Memory bullMq = weigh(rig, rig.bullMq(), jobs, table);
        return new Section(
                "Redis memory for a waiting job",
                table,
                List.of(Target.atMost("Redis bytes for a waiting job", 250, PLAIN, holdfast.bytesPerJob())),
                holdfast.errors() + bullMq.errors());
    }

    /** Counts on the wire, because the server's own counters include the commands inside scripts. */
    static Section idleRequests(Rig rig) throws InterruptedException {
        int millis = rig.effort().scale(IDLE_MILLIS);
        rig.redis().flush();
        try (FaultProxy proxy = FaultProxy.to(rig.server().port());
                Holdfast holdfast = Holdfast.connect(proxy.url())) {
            JobQueue<String> queue = holdfast.queue("bench", String.class);
            Drain wakeUp = new Drain(1);
            try (Worker worker = holdfast.worker()
                    .handle(queue, job -> wakeUp.handle(job.payload()))
                    .start()) {
                Thread.sleep(millis / 10); // Connecting and loading scripts are not idling.
                long before = proxy.requestCount();
                Thread.sleep(millis);
                long requests = proxy.requestCount() - before;

                // A dead worker is quiet too, so this one has to show that it was listening.
                queue.enqueue(Payloads.of(0));
                long errors = wakeUp.finish(() -> 1 - queue.stats().completed()).errors();
                return idleSection(requests, millis / 1e3, errors);
            }
        }
    }

    private static Memory weigh(Rig rig, BulkContender contender, int jobs, Table table) throws InterruptedException {
        // The first use makes the server keep scripts and statistics, which belong to no job.
        contender.fill(1);
        rig.redis().flush();
        double before = rig.redis().usedMemory();
        long errors = contender.enqueueInBulk(jobs, 1).errors();
        double bytesPerJob = (rig.redis().usedMemory() - before) / jobs;
        table.row(contender.name(), Numbers.value(bytesPerJob), Numbers.count(jobs), Numbers.count(errors));
        return new Memory(bytesPerJob, errors);
    }

    private static Section idleSection(long requests, double seconds, long errors) {
        double rate = requests / seconds;
        return new Section(
                "An idle worker with one queue",
                new Table("Contender", "Requests/s", "Requests", "Seconds", "Errors")
                        .row(
                                "Holdfast",
                                Numbers.value(rate),
                                Numbers.count(requests),
                                Numbers.value(seconds),
                                Numbers.count(errors)),
                List.of(Target.atMost("Requests a second from an idle worker", 2, PLAIN, rate)),
                errors);
    }
}
