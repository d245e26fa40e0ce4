package dev.holdfast.system.rig;

import java.util.SplittableRandom;

/** What is meant to become of a task with an order key. It follows from the number, so every process knows it. */
public enum ExpectedOutcome {
    /** It must be finished. */
    RUN,
    /** It may expire first. */
    EXPIRE,
    /** Its producer cancels it as soon as it has been accepted. */
    CANCEL;

    static ExpectedOutcome of(Task task) {
        if (task.behaviour() != Task.Behaviour.WORK) {
            return RUN;
        }
        int draw = new SplittableRandom(task.number()).nextInt(100);
        return draw < 4 ? EXPIRE : draw < 5 ? CANCEL : RUN;
    }

    /** One attempt in ten fails. */
    static boolean fails(Task task, int attempt) {
        return task.behaviour() == Task.Behaviour.WORK
                && new SplittableRandom(((long) attempt << 32) + task.number()).nextInt(10) == 0;
    }
}
