package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.internal.client.ClientInternals;
import dev.holdfast.internal.util.Background;
import dev.holdfast.spring.internal.handler.ManagedWorker;
import dev.holdfast.spring.internal.inject.TransactionalOutbox;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Holdfast's health in terms that both versions of Boot take: the code of a status, and details. */
record HealthCheck(String status, Map<String, String> details) {
    /** A Redis that has gone silent must not hold up a probe. */
    private static final long CHECK_MILLIS = 500;

    /** On the common pool, which the application may have blocked, a check would time out and hide a refusal. */
    private static final Executor THREADS = Executors.newCachedThreadPool(Background.daemons("holdfast-health"));

    /** A worker knows whether it reaches Redis. A process that has none is up while it can take jobs. */
    static HealthCheck of(Holdfast holdfast, ManagedWorker managed, ConfigurableListableBeanFactory beans) {
        Optional<HoldfastException> pending = setupProblem(holdfast).or(() -> refusalOfJobs(holdfast));
        // Had Redis been up at the start, this would have stopped it.
        if (pending.isPresent() && !(pending.get() instanceof RedisUnavailableException)) {
            return because("DOWN", pending.get());
        }
        Optional<Worker> worker = managed.worker();
        if (worker.isPresent()) {
            return of(worker.get());
        }
        if (hasOutbox(beans)) {
            return pending.map(outage -> because("UP", outage)).orElse(new HealthCheck("UP", Map.of()));
        }
        return pending.map(outage -> because("DOWN", outage)).orElseGet(() -> ask(holdfast));
    }

    private static Optional<HoldfastException> setupProblem(Holdfast holdfast) {
        return holdfast instanceof ClientInternals client ? client.setupProblem() : Optional.empty();
    }

    /** A server can come, or be changed, after the start. */
    private static Optional<HoldfastException> refusalOfJobs(Holdfast holdfast) {
        return CompletableFuture.runAsync(holdfast::checkServers, THREADS)
                .orTimeout(CHECK_MILLIS, TimeUnit.MILLISECONDS)
                .handle((done, failure) -> failure != null && failure.getCause() instanceof HoldfastException refusal
                        ? Optional.of(refusal)
                        : Optional.<HoldfastException>empty())
                .join();
    }

    /** Asking for the bean would make an outbox that the application does not use. */
    private static boolean hasOutbox(ConfigurableListableBeanFactory beans) {
        return Stream.of(beans.getBeanNamesForType(TransactionalOutbox.class, false, false))
                .anyMatch(beans::containsSingleton);
    }

    private static HealthCheck because(String status, HoldfastException problem) {
        return new HealthCheck(status, Map.of("detail", String.valueOf(problem.getMessage())));
    }

    private static HealthCheck of(Worker worker) {
        Health health = worker.health();
        String status = switch (health.status()) {
            case UP -> "UP";
            case CUT_OFF, STUCK -> "DOWN";
            case CLOSED -> "OUT_OF_SERVICE";
        };
        return new HealthCheck(
                status, Map.of("worker", worker.name(), "state", health.status().name(), "detail", health.detail()));
    }

    private static HealthCheck ask(Holdfast holdfast) {
        try {
            return new HealthCheck(
                    "UP",
                    Map.of("queues", Integer.toString(holdfast.queueNames().size())));
        } catch (HoldfastException e) {
            return because("DOWN", e);
        }
    }
}
