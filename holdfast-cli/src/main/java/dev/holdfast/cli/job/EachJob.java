package dev.holdfast.cli.job;

import dev.holdfast.JobQueue;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.invocation.CommandFailure;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** What the commands that change jobs by id share. */
final class EachJob {
    private EachJob() {}

    /**
     * Prints the ids of the jobs that were changed, and then fails with the state of those that were not.
     *
     * @param done what the change is called, such as "cancelled"
     */
    static void change(JobQueue<?> queue, List<String> ids, Predicate<String> change, String done, Terminal terminal) {
        List<String> refused = new ArrayList<>();
        for (String id : ids.stream().distinct().toList()) {
            if (change.test(id)) {
                terminal.print(id);
            } else {
                String state =
                        queue.find(id).map(job -> JobFields.nameOf(job.state())).orElse("unknown");
                refused.add("'" + id + "' is " + state);
            }
        }
        if (!refused.isEmpty()) {
            throw new CommandFailure(
                    "Not %s in queue '%s': %s.".formatted(done, queue.name(), String.join(", ", refused)));
        }
    }
}
