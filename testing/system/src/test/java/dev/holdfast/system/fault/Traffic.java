package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Producer;
import dev.holdfast.system.rig.Producers;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.Task;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A producer for each kind of source, side by side. A task that was not accepted is never offered again. */
final class Traffic implements AutoCloseable {
    private static final int BATCH = 1_000;

    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Flow> flows;

    Traffic(Rig rig) {
        Producers producers = rig.producers();
        this.flows = rig.setup().kinds().stream()
                .map(kind -> new Flow(producers, producers.impatient(kind)))
                .toList();
    }

    /** Offers tasks at full speed, until each kind has accepted this many more. */
    void add(int tasks) {
        each(flow -> flow.fillTo(flow.accepted + tasks)).join();
    }

    /** Offers tasks at full speed, until each kind has accepted this many in all, and at least one more. */
    void fillTo(int tasks) {
        each(flow -> flow.fillTo(Math.max(tasks, flow.accepted + 1))).join();
    }

    void offerOnce(int tasks) {
        each(flow -> flow.offer(tasks)).join();
    }

    /** Offers small batches one after the other for as long as the action takes. */
    void during(int batch, Runnable action) {
        AtomicBoolean over = new AtomicBoolean();
        CompletableFuture<Void> flowing = each(flow -> Rig.eventually().until(() -> {
            flow.offer(batch);
            return over.get();
        }));
        try {
            action.run();
        } finally {
            over.set(true);
        }
        flowing.join();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        flows.forEach(flow -> flow.producer.close());
    }

    private CompletableFuture<Void> each(Consumer<Flow> step) {
        return CompletableFuture.allOf(flows.stream()
                .map(flow -> CompletableFuture.runAsync(() -> step.accept(flow), threads))
                .toArray(CompletableFuture<?>[]::new));
    }

    private static final class Flow {
        private final Producers producers;
        private final Producer producer;
        private int accepted;

        Flow(Producers producers, Producer producer) {
            this.producers = producers;
            this.producer = producer;
        }

        void offer(int tasks) {
            accepted += producer.offer(producers.newTasks(tasks, Task.Behaviour.WORK));
        }

        void fillTo(int tasks) {
            Rig.eventually().alias("producers to have their tasks accepted").until(() -> {
                offer(Math.min(BATCH, tasks - accepted));
                return accepted >= tasks;
            });
        }
    }
}
