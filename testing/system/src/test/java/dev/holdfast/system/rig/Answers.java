package dev.holdfast.system.rig;

import java.util.BitSet;
import java.util.EnumMap;
import java.util.Map;

/** The producers' side of the ledger, for one kind of source. Producers live in the test's JVM, and so does this. */
final class Answers {
    private final Map<Answer, BitSet> tasks = new EnumMap<>(Answer.class);
    private final Lines lines = new Lines();

    Lines lines() {
        return lines;
    }

    synchronized void note(Task task, Answer answer) {
        tasks.computeIfAbsent(answer, first -> new BitSet()).set(task.number());
    }

    /** Returns the numbers of the tasks that got this answer so far. */
    synchronized BitSet tasks(Answer answer) {
        return (BitSet) tasks.getOrDefault(answer, new BitSet()).clone();
    }
}
