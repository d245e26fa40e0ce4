package dev.holdfast.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Enqueued;
import dev.holdfast.internal.feed.Verdict;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a queue promises, written as plainly as it can be. It has no clock: a delay or a lease is past or far off. */
final class QueueModel {
    enum State {
        READY,
        DELAYED,
        BLOCKED,
        ACTIVE,
        DEAD,
        COMPLETED,
        REMOVED
    }

    /** What an enqueue asks for. */
    record Wish(
            String payload,
            int priority,
            boolean delayed,
            @Nullable String key,
            boolean replace) {}

    /** What a claim shows of a job. */
    record Seen(String id, String payload, int priority, int attempts) {}

    /** One claim on one job. It is equal only to itself. */
    static final class Lease {
        private final Entry job;
        private final boolean alone;
        private boolean expired;

        private Lease(Entry job, boolean alone, boolean expired) {
            this.job = job;
            this.alone = alone;
            this.expired = expired;
        }

        Seen seen() {
            return new Seen(job.id, job.payload, job.priority, job.attempts);
        }

        private boolean owns() {
            return equals(job.lease);
        }
    }

    private static final class Entry {
        final String id;
        String payload = "";
        State state = State.READY;
        int priority;
        int attempts;
        int crashes;
        int crashesAlone;
        boolean suspect;
        boolean delayed;

        /** The order within a priority: by arrival, or by the return from a delay or a failure. */
        long turn;

        @Nullable
        String key;

        @Nullable
        Entry successor;

        @Nullable
        Lease lease;

        Entry(String id) {
            this.id = id;
        }

        void takeOn(Wish wish) {
            payload = wish.payload();
            priority = wish.priority();
            delayed = wish.delayed();
            key = wish.key();
            forgetFailures();
        }

        void forgetFailures() {
            attempts = 0;
            crashes = 0;
            crashesAlone = 0;
            suspect = false;
        }

        void startWaiting() {
            state = delayed ? State.DELAYED : State.READY;
        }
    }

    private final Comparator<Entry> byPriority;

    /** In order of arrival. */
    private final Map<String, Entry> jobs = new LinkedHashMap<>();

    private final Map<String, Entry> keyHolders = new HashMap<>();
    private long turns;
    private long retried;
    private long rescued;

    QueueModel(boolean highestFirst) {
        Comparator<Entry> lowestFirst = Comparator.comparingInt(job -> job.priority);
        this.byPriority = (highestFirst ? lowestFirst.reversed() : lowestFirst).thenComparingLong(job -> job.turn);
    }

    /** Starts a call. The jobs that come back in one call share a turn. */
    void beginCall() {
        turns++;
    }

    /** Takes the id that a new job would get, since ids follow the server's clock. */
    Enqueued enqueue(Wish wish, String newId) {
        Entry holder = keyHolders.get(wish.key());
        if (holder != null && !wish.replace()) {
            return new Enqueued(holder.id, Enqueued.Outcome.KEPT);
        }
        if (holder != null && holder.state != State.ACTIVE) {
            if (holder.state == State.DELAYED) {
                holder.turn = ++turns;
            }
            holder.takeOn(wish);
            if (holder.state != State.BLOCKED) {
                holder.startWaiting();
            }
            return new Enqueued(holder.id, Enqueued.Outcome.REPLACED);
        }
        Entry job = new Entry(newId);
        assertThat(jobs.put(newId, job)).as("an earlier job with the new id").isNull();
        job.turn = ++turns;
        job.takeOn(wish);
        job.startWaiting();
        if (holder != null) {
            holder.successor = job;
            job.state = State.BLOCKED;
        }
        if (wish.key() != null) {
            keyHolders.put(wish.key(), job);
        }
        return new Enqueued(newId, Enqueued.Outcome.ADDED);
    }

    List<Lease> claim(int count, boolean expired) {
        List<Entry> next = in(State.READY)
                .filter(job -> !job.suspect)
                .sorted(byPriority)
                .limit(count)
                .toList();
        return next.stream().map(job -> lease(job, false, expired)).toList();
    }

    /** Returns the ready jobs that must run alone. Their order follows the server's clock. */
    List<String> suspects() {
        return in(State.READY).filter(job -> job.suspect).map(job -> job.id).toList();
    }

    Lease claimSuspect(String id, boolean expired) {
        return lease(jobs.get(id), true, expired);
    }

    /** Returns whether the lease still owned its job, as {@link #extend} does. */
    boolean settle(Lease lease, Verdict verdict) {
        if (!lease.owns()) {
            return false;
        }
        Entry job = lease.job;
        job.lease = null;
        if (verdict.action() != Verdict.Action.RELEASE) {
            job.turn = turns;
            job.suspect = false;
            job.crashesAlone = 0;
        }
        job.delayed = !verdict.delay().isZero();
        switch (verdict.action()) {
            case COMPLETE, SKIP -> end(job, State.COMPLETED);
            case RELEASE, POSTPONE, AWAIT_KIND -> job.startWaiting();
            case CANCEL -> end(job, State.REMOVED);
            case RETRY -> {
                job.attempts++;
                retried++;
                job.startWaiting();
            }
            case DIE -> {
                job.attempts++;
                end(job, State.DEAD);
            }
        }
        return true;
    }

    boolean extend(Lease lease, boolean expired) {
        lease.expired = expired;
        return lease.owns();
    }

    void rescue() {
        for (Entry job : in(State.ACTIVE).filter(job -> job.lease.expired).toList()) {
            rescued++;
            job.suspect = ++job.crashes >= 2;
            job.crashesAlone += job.lease.alone ? 1 : 0;
            job.lease = null;
            if (job.crashesAlone == 2) {
                end(job, State.DEAD);
            } else {
                job.state = State.READY;
            }
        }
    }

    boolean changePriority(String id, int priority) {
        Entry job = jobs.get(id);
        boolean waiting = Set.of(State.READY, State.DELAYED, State.BLOCKED).contains(job.state);
        if (waiting) {
            job.priority = priority;
        }
        return waiting;
    }

    boolean retryDead(String id) {
        Entry job = jobs.get(id);
        if (job.state != State.DEAD) {
            return false;
        }
        job.turn = turns;
        job.forgetFailures();
        job.state = State.READY;
        if (job.key != null && keyHolders.putIfAbsent(job.key, job) != null) {
            job.key = null;
        }
        return true;
    }

    boolean purgeDead(String id) {
        Entry job = jobs.get(id);
        if (job.state != State.DEAD) {
            return false;
        }
        job.state = State.REMOVED;
        return true;
    }

    List<String> ids(State state) {
        return in(state).map(job -> job.id).toList();
    }

    /** Returns the counts under the names that the stats give them. */
    Map<String, Long> counts() {
        Map<String, Long> counts =
                new HashMap<>(Map.of("enqueued", (long) jobs.size(), "retried", retried, "rescued", rescued));
        for (State state : State.values()) {
            counts.put(state.name().toLowerCase(Locale.ROOT), in(state).count());
        }
        return counts;
    }

    private static Lease lease(Entry job, boolean alone, boolean expired) {
        job.state = State.ACTIVE;
        job.lease = new Lease(job, alone, expired);
        return job.lease;
    }

    private void end(Entry job, State state) {
        job.state = state;
        keyHolders.remove(job.key, job);
        if (job.successor != null) {
            job.successor.startWaiting();
            job.successor = null;
        }
    }

    private Stream<Entry> in(State state) {
        return jobs.values().stream().filter(job -> job.state == state);
    }
}
