package dev.holdfast.dashboard.internal.act;

import dev.holdfast.JobQueue;
import dev.holdfast.QueueStats;
import dev.holdfast.SourceId;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.read.Sources;
import dev.holdfast.dashboard.internal.read.Words;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says what each action would do, and does it. */
public final class Actions {
    private static final String FOR_GOOD = " This cannot be undone.";

    private final Sources sources;
    private final Sweeps sweeps;

    public Actions(Sources sources, Sweeps sweeps) {
        this.sources = sources;
        this.sweeps = sweeps;
    }

    public Question ask(Action action, Params params) {
        SourceId id = Sources.idIn(params);
        return switch (action) {
            case PAUSE ->
                askOfQueue(
                        action,
                        id,
                        "Pause this queue?",
                        null,
                        "No worker will start another of its jobs until it is resumed. Running jobs finish, and new"
                                + " ones are still accepted.");
            case RESUME -> askOfQueue(action, id, "Resume this queue?", null, "Workers will start its jobs again.");
            case PURGE -> askToPurge(id);
            case CANCEL ->
                askOfQueue(
                        action,
                        id,
                        "Cancel this job?",
                        params.required("id"),
                        "If it is waiting it is removed, and if it is running it is interrupted." + FOR_GOOD);
            case RUN_NOW ->
                askOfQueue(action, id, "Run this job now?", params.required("id"), "Its delay or backoff ends.");
            case RETRY_DEAD, PURGE_DEAD -> askOfDead(action == Action.RETRY_DEAD, id, params);
            case STOP_SWEEP -> new Question(id, "Stop?", null, "The rest stay dead letters.", "Stop", false, false);
        };
    }

    public Outcome perform(Action action, Params params) {
        SourceId id = Sources.idIn(params);
        return switch (action) {
            case PAUSE -> {
                sources.queue(id).pause();
                yield Outcome.PAUSED;
            }
            case RESUME -> {
                sources.queue(id).resume();
                yield Outcome.RESUMED;
            }
            case PURGE -> Outcome.PURGED.onlyIf(sources.queue(id).purge() > 0);
            case CANCEL -> Outcome.CANCELLED.onlyIf(sources.queue(id).cancel(params.required("id")));
            case RUN_NOW -> Outcome.MADE_DUE.onlyIf(sources.queue(id).runNow(params.required("id")));
            case RETRY_DEAD, PURGE_DEAD -> changeDead(action == Action.RETRY_DEAD, id, params);
            case STOP_SWEEP -> Outcome.STOPPING.onlyIf(sweeps.stop(id));
        };
    }

    private Question askOfQueue(Action action, SourceId id, String title, @Nullable String job, String consequence) {
        sources.queue(id);
        boolean cancel = action == Action.CANCEL;
        return new Question(
                id, title, job, consequence, cancel ? "Cancel the job" : Words.label(action), cancel, false);
    }

    private Question askToPurge(SourceId id) {
        JobQueue<byte[]> queue = sources.queue(id);
        QueueStats stats = queue.stats();
        String jobs = Words.count(stats.ready() + stats.delayed() + stats.blocked(), "waiting job");
        String consequence = "Ready, delayed and blocked jobs are deleted. Active and dead ones stay." + FOR_GOOD;
        return new Question(id, "Purge " + jobs + "?", null, consequence, "Purge", true, false);
    }

    private Question askOfDead(boolean retry, SourceId id, Params params) {
        DeadLetters letters = sources.open(id).deadLetters();
        String verb = retry ? "Retry" : "Purge";
        String consequence =
                retry ? "Each becomes ready again, with a fresh count of attempts." : "Each is deleted." + FOR_GOOD;
        Optional<String> job = params.text("id");
        if (job.isPresent()) {
            String single = consequence.replace("Each", "It");
            return new Question(id, verb + " this dead letter?", job.get(), single, verb, !retry, false);
        }
        Selection selection = Selection.in(params, letters, sources.redacted(id))
                .orElseThrow(() -> Refusal.notFound("None of the newest dead letters has this cause any more."));
        String older = selection.exact() ? "" : " Older ones with this cause, which were not counted, are taken too.";
        String title = verb + " " + selection.describe() + "?";
        return new Question(id, title, selection.cause(), consequence + older, verb, !retry, true);
    }

    private Outcome changeDead(boolean retry, SourceId id, Params params) {
        DeadLetters letters = sources.open(id).deadLetters();
        Optional<String> job = params.text("id");
        if (job.isPresent()) {
            return retry
                    ? Outcome.RETRIED.onlyIf(letters.retry(job.get()))
                    : Outcome.DELETED.onlyIf(letters.purge(job.get()));
        }
        Optional<Selection> selection = Selection.in(params, letters, sources.redacted(id));
        selection.ifPresent(chosen -> sweeps.start(id, letters, retry, chosen, params.number("rate", 1)));
        return Outcome.STARTED.onlyIf(selection.isPresent());
    }
}
