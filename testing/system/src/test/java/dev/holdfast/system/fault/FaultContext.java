package dev.holdfast.system.fault;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.server.LocalServer;
import dev.holdfast.system.deployment.Deployment;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.Task;
import dev.holdfast.system.rig.WorkerSettings;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.jspecify.annotations.Nullable;

/**
 * What a fault finds: a busy rig, in which a task of each kind is being held in its handler. It aims at one of them.
 */
final class FaultContext {
    private final Rig rig;
    private final WorkerSettings settings;
    private final Random random;
    private final SourceKind targetKind;
    private final Task target;
    private final List<Task> held;
    private @Nullable Injection strike;

    FaultContext(Rig rig, WorkerSettings settings, Random random, Map<SourceKind, Task> held, SourceKind targetKind) {
        this.rig = rig;
        this.settings = settings;
        this.random = random;
        this.targetKind = targetKind;
        this.target = held.get(targetKind);
        this.held = new ArrayList<>(held.values());
    }

    /** The ledger's times are whole milliseconds, so those that are compared with them must be too. */
    static Instant now() {
        return Instant.now().truncatedTo(ChronoUnit.MILLIS);
    }

    Rig rig() {
        return rig;
    }

    WorkerSettings settings() {
        return settings;
    }

    Random random() {
        return random;
    }

    <D extends Deployment> D deployment(Class<D> needed) {
        assertThat(rig.deployment()).as("the servers that this fault needs").isInstanceOf(needed);
        return needed.cast(rig.deployment());
    }

    Task target() {
        return target;
    }

    LocalServer targetPrimary() {
        return rig.deployment().primaryOf(targetKind.key());
    }

    List<Task> held() {
        return List.copyOf(held);
    }

    /** Holds tasks in every slot of every worker, so that nothing else can be claimed until the strike. */
    void occupyEverySlot() {
        int slots = rig.crew().size() * settings.slots();
        List<Task> more = rig.producers().newTasks(slots - held.size(), Task.Behaviour.WAIT);
        // The target may be under a limit that is below the number of slots.
        rig.add(SourceKind.QUEUE, more);
        held.addAll(more);
        more.forEach(rig::awaitRunner);
    }

    /** Notes the time, does the harm, and then lets the held tasks finish. */
    void strike(AllowedRepeats excuse, Runnable harm) {
        strike = new Injection(now(), excuse);
        harm.run();
        held.forEach(task -> rig.openGate(task.number()));
    }

    Injection strike() {
        assertThat(strike).as("the strike of the fault").isNotNull();
        return strike;
    }
}
