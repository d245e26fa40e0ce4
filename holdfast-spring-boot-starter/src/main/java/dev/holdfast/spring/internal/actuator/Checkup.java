package dev.holdfast.spring.internal.actuator;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.Worker;
import dev.holdfast.admin.Health;
import dev.holdfast.spring.internal.handler.ManagedWorker;
import java.util.Map;

/** Holdfast's health in terms that both versions of Boot take: the code of a status, and details. */
record Checkup(String status, Map<String, String> details) {

    /** A worker knows its health without asking Redis. A process that has none asks. */
    static Checkup of(Holdfast holdfast, ManagedWorker managed) {
        return managed.worker().map(Checkup::of).orElseGet(() -> ask(holdfast));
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
            return new Checkup("DOWN", Map.of("detail", String.valueOf(e.getMessage())));
        }
    }
}
