package dev.holdfast.benchmarks.scenario;

import dev.holdfast.benchmarks.report.Section;
import java.util.Locale;

/** Everything that can be measured, in the order of a full run. */
public enum Scenario {
    DRAIN,
    MIXED,
    PRIORITY,
    ORDERED,
    METRICS,
    SLEEP,
    BULK,
    SINGLE,
    REPLICA,
    LATENCY,
    DELAY,
    SERIAL,
    LARGE,
    HUGE,
    DUPLEX,
    AOF,
    DISTANT,
    QUEUES,
    KILL,
    MEMORY,
    IDLE,
    BACKLOG,
    GROUP,
    RECOVERY,
    INBOX,
    RELAY,
    CLUSTER,
    RESHARD;

    /** Takes the measurements. */
    public Section run(Rig rig) throws InterruptedException {
        return switch (this) {
            case DRAIN -> Throughput.drain(rig);
            case MIXED -> Throughput.mixedDrain(rig);
            case PRIORITY -> Throughput.prioritisedDrain(rig);
            case ORDERED -> Throughput.orderedDrain(rig);
            case METRICS -> Throughput.measuredDrain(rig);
            case SLEEP -> Throughput.sleepingHandlers(rig);
            case BULK -> Throughput.bulkEnqueue(rig);
            case SINGLE -> Throughput.singleEnqueues(rig);
            case REPLICA -> ReplicaCost.run(rig);
            case LATENCY -> StartLatency.startLatency(rig);
            case DELAY -> StartLatency.delayLateness(rig);
            case SERIAL -> Conditions.oneAtATime(rig);
            case LARGE -> Conditions.largePayloads(rig);
            case HUGE -> Conditions.hugePayloads(rig);
            case DUPLEX -> Conditions.producingAndConsuming(rig);
            case AOF -> Conditions.appendOnlyFile(rig);
            case DISTANT -> Conditions.distantServer(rig);
            case QUEUES -> Conditions.manyQueues(rig);
            case KILL -> Redelivery.run(rig);
            case MEMORY -> Footprint.memory(rig);
            case IDLE -> Footprint.idleRequests(rig);
            case BACKLOG -> Backlog.run(rig);
            case GROUP -> Throughput.groupDrain(rig);
            case RECOVERY -> Recovery.run(rig);
            case INBOX -> InboxCost.run(rig);
            case RELAY -> RelayCost.run(rig);
            case CLUSTER -> ClusterCost.run(rig);
            case RESHARD -> Resharding.run(rig);
        };
    }

    /** Returns the name that selects this on the command line. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
