package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.relay.PendingSetup;
import dev.holdfast.spring.internal.handler.ManagedWorker;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Holdfast's health in terms that both versions of Boot take: the code of a status, and details. */
record Checkup(String status, Map<String, String> details) {

    /**
     * A worker knows its health without asking Redis. A process that has none is up while it can take jobs, so it asks
     * only if it has no outbox.
     */
    static Checkup of(Holdfast holdfast, ManagedWorker managed, ConfigurableListableBeanFactory beans) {
        Optional<HoldfastException> pending = PendingSetup.problemOf(holdfast);
        // Had Redis been up at the start, this would have stopped it.
        if (pending.isPresent() && !(pending.get() instanceof RedisUnavailableException)) {
            return because("DOWN", pending.get());
        }
        Optional<Worker> worker = managed.worker();
        if (worker.isPresent()) {
            return of(worker.get());
        }
        if (hasOutbox(beans)) {
            return pending.map(outage -> because("UP", outage)).orElse(new Checkup("UP", Map.of()));
        }
        return pending.map(outage -> because("DOWN", outage)).orElseGet(() -> ask(holdfast));
    }

    /** Asking for the bean would make an outbox that the application does not use. */
    private static boolean hasOutbox(ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanNamesForType(TransactionalOutbox.class, false, false))
                .anyMatch(beans::containsSingleton);
    }

    private static Checkup because(String status, HoldfastException problem) {
        return new Checkup(status, Map.of("detail", String.valueOf(problem.getMessage())));
    }

    private static Checkup of(Worker worker) {
        Health health = worker.health();
        String status = switch (health.status()) {
            case UP -> "UP";
            case CUT_OFF, STUCK -> "DOWN";
            case CLOSED -> "OUT_OF_SERVICE";
        };
        return new Checkup(
                status, Map.of("worker", worker.name(), "state", health.status().name(), "detail", health.detail()));
    }

    private static Checkup ask(Holdfast holdfast) {
        try {
            return new Checkup(
                    "UP",
                    Map.of("queues", Integer.toString(holdfast.queueNames().size())));
        } catch (HoldfastException e) {
            return because("DOWN", e);
        }
    }
}
