package dev.holdfast.cli.produce;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.BulkException;
import dev.holdfast.Enqueued;
import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.cli.command.CommandFailure;
import dev.holdfast.cli.console.Progress;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Sends items in batches and prints their ids. If it fails, it says how far it came. */
public final class Batcher<T> implements AutoCloseable {
    private static final int BATCH_ITEMS = 1_000;
    private static final int BATCH_BYTES = 4 * 1024 * 1024;

    private final Terminal terminal;
    private final String one;
    private final String many;
    private final Function<List<T>, List<Enqueued>> sender;
    private final Progress progress;

    private final List<T> batch = new ArrayList<>();
    private long batchBytes;
    private final Map<Enqueued.Outcome, Long> outcomes = new EnumMap<>(Enqueued.Outcome.class);

    /** Creates a batcher of things that are called {@code one} or {@code many}, such as job and jobs. */
    public Batcher(Terminal terminal, String one, String many, Function<List<T>, List<Enqueued>> sender) {
        this.terminal = terminal;
        this.one = one;
        this.many = many;
        this.sender = sender;
        this.progress = new Progress(terminal);
    }

    /** Adds an item of about this many bytes to the batch, and sends that if it is full. */
    public void add(T item, int bytes) {
        batch.add(item);
        batchBytes += bytes;
        if (batch.size() == BATCH_ITEMS || batchBytes >= BATCH_BYTES) {
            send();
        }
    }

    /** Sends what is left, and tells of anything unusual. {@code origin} is what to call the input. */
    public void finish(String origin) {
        send();
        if (outcomes.isEmpty()) {
            terminal.note("There are no payloads in " + origin + ", so nothing was added.");
        }
        noteDuplicates();
    }

    @Override
    public void close() {
        progress.close();
    }

    void send() {
        if (batch.isEmpty()) {
            return;
        }
        try {
            report(sender.apply(batch));
        } catch (BulkException e) {
            report(e.accepted());
            throw failure(requireNonNullElse(e.getCause(), e), e.unknown());
        } catch (OutcomeUnknownException e) {
            throw failure(e, batch.size());
        } catch (HoldfastException e) {
            throw failure(e, 0);
        }
        batch.clear();
        batchBytes = 0;
    }

    /** Loading goes on if the reader of the ids has gone, so that {@code | head} never leaves half a file behind. */
    private void report(List<Enqueued> results) {
        for (Enqueued result : results) {
            outcomes.merge(result.outcome(), 1L, Long::sum);
            terminal.print(result.id());
        }
        try {
            terminal.flush();
        } catch (UncheckedIOException e) {
            throw failure(e, 0);
        }
        progress.update(this::added);
    }

    private CommandFailure failure(Throwable cause, int unknown) {
        String doubt = unknown == 0 ? "" : ", and the next " + Numbers.grouped(unknown) + " may have been";
        return new CommandFailure(cause.getMessage() + " " + added() + doubt + ".", cause);
    }

    String added() {
        return Numbers.count(outcomes.getOrDefault(Enqueued.Outcome.ADDED, 0L), one + " was", many + " were")
                + " added";
    }

    private void noteDuplicates() {
        outcomes.forEach((outcome, count) -> {
            String payloads = Numbers.count(count, "payload", "payloads");
            switch (outcome) {
                case ADDED, DEFERRED -> {}
                case KEPT -> terminal.note("The job that holds this unique key was kept; " + payloads + " not added.");
                case REPLACED -> terminal.note("The job that holds this unique key was replaced, by " + payloads + ".");
            }
        });
    }
}
