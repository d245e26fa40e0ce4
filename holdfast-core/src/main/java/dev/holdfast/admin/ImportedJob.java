package dev.holdfast.admin;

import static java.util.Objects.requireNonNull;

import dev.holdfast.JobOptions;
import dev.holdfast.internal.util.Limits;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * A job that had a life elsewhere, for {@link dev.holdfast.JobQueue#importAll}. It is immutable, and each setter
 * refuses a bad value with an {@link IllegalArgumentException}. {@link JobInfo} has the same facts of a stored job.
 */
public final class ImportedJob {
    private final byte[] payload;
    private final JobOptions options;

    // Never changed once it is in this final field, so a job is safe to share between threads.
    private final History history;

    private ImportedJob(byte[] payload, JobOptions options, History history) {
        this.payload = payload;
        this.options = options;
        this.history = history;
    }

    /** Returns a job that has not failed. The bytes are stored as they are, whatever the queue's codec. */
    public static ImportedJob of(byte[] payload, JobOptions options) {
        return new ImportedJob(payload.clone(), requireNonNull(options, "options"), new History());
    }

    /** Returns the stored bytes. */
    public byte[] payload() {
        return payload.clone();
    }

    /** Returns the options. */
    public JobOptions options() {
        return options;
    }

    /** Sets the time after which it must not start, in place of any {@link JobOptions#expiresAfter()}. */
    public ImportedJob expiresAt(Instant time) {
        return with(copy -> copy.expiresAt = checked("expiresAt", time));
    }

    /** Returns the time after which it must not start, if set. */
    public Optional<Instant> expiresAt() {
        return history.expiresAt;
    }

    /** Sets how many of its attempts have failed. They count towards its limit. */
    public ImportedJob attempts(int attempts) {
        return with(copy -> copy.attempts = (int) Limits.count("attempts", attempts));
    }

    /** Returns how many of its attempts have failed; 0 unless set. */
    public int attempts() {
        return history.attempts;
    }

    /** Sets how many times it was taken back from an owner whose lease ran out. */
    public ImportedJob crashes(int crashes) {
        return with(copy -> copy.crashes = (int) Limits.count("crashes", crashes));
    }

    /** Returns how many times it was taken back; 0 unless set. */
    public int crashes() {
        return history.crashes;
    }

    /** Sets the cause of its last failure, of which the first 8 KiB are stored. */
    public ImportedJob error(String error) {
        return with(copy -> copy.error = Optional.of(error));
    }

    /** Returns the cause of its last failure, if set. */
    public Optional<String> error() {
        return history.error;
    }

    /** Sets when it first failed. */
    public ImportedJob firstFailedAt(Instant time) {
        return with(copy -> copy.firstFailedAt = checked("firstFailedAt", time));
    }

    /** Returns when it first failed, if set. */
    public Optional<Instant> firstFailedAt() {
        return history.firstFailedAt;
    }

    /** Sets when it last failed. */
    public ImportedJob lastFailedAt(Instant time) {
        return with(copy -> copy.lastFailedAt = checked("lastFailedAt", time));
    }

    /** Returns when it last failed, if set. */
    public Optional<Instant> lastFailedAt() {
        return history.lastFailedAt;
    }

    /** Sets whether it goes straight to the dead letters. A dead job holds no key and takes no room in the queue. */
    public ImportedJob dead(boolean dead) {
        return with(copy -> copy.dead = dead);
    }

    /** Returns whether it goes straight to the dead letters; false unless set. */
    public boolean isDead() {
        return history.dead;
    }

    private static Optional<Instant> checked(String what, Instant time) {
        return Optional.of(Limits.time(what, time));
    }

    private ImportedJob with(Consumer<History> change) {
        History copy = history.copy();
        change.accept(copy);
        return new ImportedJob(payload, options, copy);
    }

    private static final class History {
        Optional<Instant> expiresAt = Optional.empty();
        int attempts;
        int crashes;
        Optional<String> error = Optional.empty();
        Optional<Instant> firstFailedAt = Optional.empty();
        Optional<Instant> lastFailedAt = Optional.empty();
        boolean dead;

        History copy() {
            History copy = new History();
            copy.expiresAt = expiresAt;
            copy.attempts = attempts;
            copy.crashes = crashes;
            copy.error = error;
            copy.firstFailedAt = firstFailedAt;
            copy.lastFailedAt = lastFailedAt;
            copy.dead = dead;
            return copy;
        }
    }
}
