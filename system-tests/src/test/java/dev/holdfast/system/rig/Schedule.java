package dev.holdfast.system.rig;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * Tasks and faults in an order that follows from a seed. It goes by progress and not by time, so it means the same on
 * any machine. The tasks come in rounds, and in each a fault strikes while one chosen task is being held in its handler
 * and the rest flow past it.
 */
public record Schedule(List<Round> rounds) {
    /** What strikes in a round. */
    public enum Fault {
        /** SIGKILL for the worker that has the chosen task, and a new worker in its place. */
        KILL_WORKER,
        /** SIGKILL for the server, which then starts from its append-only file. */
        KILL_SERVER
    }

    /** The tasks from {@code from} up to {@code to}, and the fault that strikes while {@code held} runs. */
    public record Round(int from, int to, int held, Fault fault) {
        List<Task> tasks() {
            List<Task> tasks = new ArrayList<>(Task.range(from, to, Task.Behaviour.WORK));
            tasks.set(held - from, new Task(held, Task.Behaviour.WAIT));
            return tasks;
        }
    }

    public static Schedule shuffle(long seed, int tasks, List<Fault> faults) {
        Random random = new Random(seed);
        List<Fault> order = new ArrayList<>(faults);
        Collections.shuffle(order, random);
        List<Round> rounds = new ArrayList<>();
        for (int i = 0; i < order.size(); i++) {
            int from = tasks * i / order.size();
            int to = tasks * (i + 1) / order.size();
            // In the first half, so that the workers are still at full speed when the fault strikes.
            rounds.add(new Round(from, to, random.nextInt(from, (from + to) / 2), order.get(i)));
        }
        return new Schedule(List.copyOf(rounds));
    }

    /** Plays the rounds against workers that are already running. */
    public void play(Rig rig, WorkerSettings settings) {
        for (Round round : rounds) {
            rig.add(round.tasks());
            WorkerProcess runner = rig.awaitRunner(round.held());
            switch (round.fault()) {
                case KILL_WORKER -> {
                    runner.kill();
                    rig.start(1, settings);
                }
                case KILL_SERVER -> rig.server().restart();
            }
            rig.openGate(round.held());
        }
    }
}
