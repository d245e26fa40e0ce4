package dev.holdfast.system.rig;

import dev.holdfast.BulkException;
import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntFunction;

/** Enqueues or publishes through Holdfast, and takes its exceptions at their word. */
final class LibraryProducer implements Producer {
    private final Consumer<List<String>> bulkCall;
    private final Answers answers;

    LibraryProducer(Consumer<List<String>> bulkCall, Answers answers) {
        this.bulkCall = bulkCall;
        this.answers = answers;
    }

    @Override
    public int offer(List<Task> tasks) {
        IntFunction<Answer> answerAt = send(tasks);
        int accepted = 0;
        for (int index = 0; index < tasks.size(); index++) {
            Answer answer = answerAt.apply(index);
            answers.note(tasks.get(index), answer);
            accepted += answer == Answer.ACCEPTED ? 1 : 0;
        }
        return accepted;
    }

    private IntFunction<Answer> send(List<Task> tasks) {
        try {
            bulkCall.accept(tasks.stream().map(Task::payload).toList());
            return index -> Answer.ACCEPTED;
        } catch (BulkException partWay) {
            return index -> answerAt(index, partWay);
        } catch (OutcomeUnknownException e) {
            return index -> Answer.UNKNOWN;
        } catch (HoldfastException e) {
            return index -> Answer.REFUSED;
        }
    }

    private static Answer answerAt(int index, BulkException partWay) {
        int leading = partWay.accepted().size();
        if (index < leading || partWay.alsoAccepted().containsKey(index)) {
            return Answer.ACCEPTED;
        }
        return index < leading + partWay.unknown() ? Answer.UNKNOWN : Answer.REFUSED;
    }
}
