package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Immutable settings for one job. Each setter refuses a bad value with an {@link IllegalArgumentException}. */
public final class JobOptions {

    /** What an enqueue does when an unfinished job holds its unique key. */
    public enum OnDuplicate {
        /** Leave that job as it is. */
        KEEP,
        /**
         * Give that job the new payload, options and due time, and a fresh count of attempts. If it is running, add a
         * job that is blocked until it has completed or died.
         */
        REPLACE
    }

    private static final JobOptions DEFAULTS = new JobOptions(new Values());

    // Never changed once it is in this final field, so options are safe to share between threads.
    private final Values values;

    private JobOptions(Values values) {
        this.values = values;
    }

    /** Returns the options of a job that is due now, at priority 0. */
    public static JobOptions defaults() {
        return DEFAULTS;
    }

    /**
     * Makes the job due this long after Redis accepts it, in place of any {@link #runAt(Instant)}. Zero or less means
     * now, and more than 100 years is refused.
     */
    public JobOptions delay(Duration delay) {
        return with(copy -> {
            copy.delay = Limits.delay(delay);
            copy.runAt = null;
        });
    }

    /** Returns the delay; zero unless one is set. */
    public Duration delay() {
        return values.delay;
    }

    /** Makes the job due at a time on Redis' clock, in place of any {@link #delay(Duration)}. The past means now. */
    public JobOptions runAt(Instant time) {
        return with(copy -> {
            copy.runAt = Limits.dueTime(time);
            copy.delay = Duration.ZERO;
        });
    }

    /** Returns the due time, if set. */
    public Optional<Instant> runAt() {
        return Optional.ofNullable(values.runAt);
    }

    /**
     * Sets the priority. Lower runs first, unless the queue is {@linkplain QueueOptions#highestFirst() highest first}.
     * Jobs of equal priority run in order of arrival.
     */
    public JobOptions priority(int priority) {
        return with(copy -> copy.priority = priority);
    }

    /** Returns the priority; 0 unless one is set. */
    public int priority() {
        return values.priority;
    }

    /** Allows only one unfinished job with this key, of up to 512 bytes, in the queue. See {@link OnDuplicate}. */
    public JobOptions uniqueKey(String key) {
        return with(copy -> copy.uniqueKey = Limits.key("uniqueKey", key));
    }

    /** Returns the unique key, if set. */
    public Optional<String> uniqueKey() {
        return Optional.ofNullable(values.uniqueKey);
    }

    /** Sets what happens if the unique key is taken. */
    public JobOptions onDuplicate(OnDuplicate onDuplicate) {
        return with(copy -> copy.onDuplicate = requireNonNull(onDuplicate, "onDuplicate"));
    }

    /** Returns what happens if the unique key is taken; {@link OnDuplicate#KEEP} unless set. */
    public OnDuplicate onDuplicate() {
        return values.onDuplicate;
    }

    /** Keeps the unique key taken for this long after the job completes. Enqueues in that time add nothing. */
    public JobOptions holdUniqueFor(Duration time) {
        return with(copy -> copy.holdUniqueFor = Limits.notNegative("holdUniqueFor", time));
    }

    /** Returns how long the unique key stays taken after completion; zero unless set. */
    public Duration holdUniqueFor() {
        return values.holdUniqueFor;
    }

    /** Sets how many times the job may fail, whatever its handler's retry policy says. */
    public JobOptions maxAttempts(int maxAttempts) {
        return with(copy -> copy.maxAttempts = Limits.positive("maxAttempts", maxAttempts));
    }

    /** Returns how many times the job may fail, if set. */
    public OptionalInt maxAttempts() {
        return values.maxAttempts == null ? OptionalInt.empty() : OptionalInt.of(values.maxAttempts);
    }

    /** Sets how long a run of the job may take in a worker, whatever its handler's timeout is. */
    public JobOptions timeout(Duration timeout) {
        return with(copy -> copy.timeout = Limits.positive("timeout", timeout));
    }

    /** Returns the timeout, if set. */
    public Optional<Duration> timeout() {
        return Optional.ofNullable(values.timeout);
    }

    /** Adds a header or replaces one of the same name. Names and values together may take 8 KiB. */
    public JobOptions header(String name, String value) {
        Map<String, String> headers = new LinkedHashMap<>(values.headers);
        headers.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
        return with(copy -> copy.headers = Collections.unmodifiableMap(Limits.headers(headers)));
    }

    /** Returns the headers. */
    public Map<String, String> headers() {
        return values.headers;
    }

    private JobOptions with(Consumer<Values> change) {
        Values copy = values.copy();
        change.accept(copy);
        return new JobOptions(copy);
    }

    private static final class Values {
        Duration delay = Duration.ZERO;

        @Nullable
        Instant runAt;

        int priority;

        @Nullable
        String uniqueKey;

        OnDuplicate onDuplicate = OnDuplicate.KEEP;
        Duration holdUniqueFor = Duration.ZERO;

        @Nullable
        Integer maxAttempts;

        @Nullable
        Duration timeout;

        Map<String, String> headers = Map.of();

        Values copy() {
            Values copy = new Values();
            copy.delay = delay;
            copy.runAt = runAt;
            copy.priority = priority;
            copy.uniqueKey = uniqueKey;
            copy.onDuplicate = onDuplicate;
            copy.holdUniqueFor = holdUniqueFor;
            copy.maxAttempts = maxAttempts;
            copy.timeout = timeout;
            copy.headers = headers;
            return copy;
        }
    }
}
