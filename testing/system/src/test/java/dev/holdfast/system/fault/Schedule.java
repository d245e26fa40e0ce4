package dev.holdfast.system.fault;

import dev.holdfast.QueueOptions;
import dev.holdfast.system.rig.Rig;
import dev.holdfast.system.rig.SourceKind;
import dev.holdfast.system.rig.TickTasks;
import dev.holdfast.system.rig.WorkerSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/**
 * Tasks and faults in an order that follows from a seed. It goes by progress and not by time, so it means the same on
 * any machine. {@code -Dseed=N} picks another seed than 1.
 */
public final class Schedule {
    public static final long SEED = Long.getLong("seed", 1);

    private final List<Round> rounds;

    private Schedule(List<Round> rounds) {
        this.rounds = List.copyOf(rounds);
    }

    /**
     * Returns a schedule with a round for each fault.
     *
     * @param name sets this schedule apart from others of the same seed
     * @param tasks the least that each kind of source accepts in all
     */
    public static Schedule shuffle(String name, int tasks, List<Fault> faults) {
        Random random = new Random(31 * SEED + name.hashCode());
        List<Fault> order = new ArrayList<>(faults);
        Collections.shuffle(order, random);
        int each = (tasks + order.size() - 1) / order.size();
        // The faults aim at the kinds in turn, so that no kind is spared by chance.
        int aim = random.nextInt(Short.MAX_VALUE);
        List<Round> rounds = new ArrayList<>();
        for (Fault fault : order) {
            rounds.add(new Round(fault, each, random.nextInt(each / 4, each / 2), aim++, random.nextLong()));
        }
        return new Schedule(rounds);
    }

    /** Starts workers, plays the rounds, and judges the outcome. It throws if a worker does not resume by itself. */
    public Verdict play(Rig rig, int workers, WorkerSettings settings) {
        Optional<TickTasks> beat = Optional.empty();
        if (rig.setup().kinds().contains(SourceKind.FLOW)) {
            rig.queue(SourceKind.FLOW)
                    .configure(QueueOptions.defaults().maxActive(Round.rollSize(workers, settings.slots())));
            beat = Optional.of(rig.startBeat(SourceKind.FLOW));
        }
        rig.start(workers, settings);
        List<Incident> incidents = new ArrayList<>();
        for (Round round : rounds) {
            incidents.add(round.play(rig, settings));
        }
        beat.ifPresent(TickTasks::stop);
        return new LedgerChecker(rig, incidents).verdict();
    }
}
