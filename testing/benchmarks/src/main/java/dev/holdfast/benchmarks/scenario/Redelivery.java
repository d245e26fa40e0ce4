package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.SECONDS;

import dev.holdfast.benchmarks.contender.KilledWorkerMain;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.report.Numbers;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Table;
import dev.holdfast.benchmarks.report.Target;
import java.time.Duration;
import java.util.List;

/** How long the job of a killed worker waits for another worker. Timers decide that, so it has one round. */
final class Redelivery {
    private static final Duration SMOKE_RUN_LEASE = Duration.ofSeconds(1);
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private Redelivery() {}

    static Section run(Rig rig) throws InterruptedException {
        Duration lease = rig.effort().quick() ? SMOKE_RUN_LEASE : null;
        rig.redis().flush();
        Outcome holdfast = KilledWorkerMain.redeliver(rig.server().url(), lease, PATIENCE);
        Outcome bullMq = rig.bullMq().redeliver(lease, PATIENCE);
        return new Section(
                "From kill to redelivery, " + (lease == null ? "on default settings" : "with short leases"),
                new Table("Contender", "Seconds", "Errors")
                        .row("Holdfast", Numbers.value(holdfast.seconds()), Numbers.count(holdfast.errors()))
                        .row("BullMQ", Numbers.value(bullMq.seconds()), Numbers.count(bullMq.errors())),
                List.of(Target.reported("From kill to redelivery", SECONDS, holdfast.seconds())),
                holdfast.errors() + bullMq.errors());
    }
}
