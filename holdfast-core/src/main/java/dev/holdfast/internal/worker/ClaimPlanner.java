package dev.holdfast.internal.worker;

import static dev.holdfast.internal.util.MonotonicClock.NEVER;

import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.consumer.SuspectPermit;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.worker.FeedState.Call;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Decides which feed a worker asks for how many jobs. It reads no clock and does no I/O, and knows sources and feeds only
 * by number. The {@link Fetcher} tells it what has happened, and makes the calls that {@link #plan} returns.
 *
 * <p>Take a worker of 16 slots on one queue. It asks for 16 jobs, and that call reserves the slots, so that no other can
 * ask for them. Ten jobs come, and six slots are free again. The queue is now empty, so it is left alone until a wake-up
 * or the next poll. Then three runs end. Their results need a call anyway, and that call asks for nine jobs.
 *
 * <p>The round trip is the cost, so the aim is few calls that both settle and claim, with no slot idle meanwhile and no
 * job claimed that cannot start. Each plan applies these rules, in this order:
 *
 * <ol>
 *   <li><b>Stalls.</b> A call that is not answered in time gives its slots up, so that a node that is down holds up no
 *       other. Its feed gets no more calls until it ends. If it brings jobs after all, those with no slot go back.
 *   <li><b>Partitions</b> with a backlog take turns. One keeps the turn for a moment, so that a call both settles and
 *       claims, as with a single one. Were they to change at every call, each batch would cost Redis several.
 *   <li><b>Sources</b> yield to each other by their {@link Order}. None yields to a source that cannot use the slots:
 *       one that is empty, paused, limited, failing or at its own concurrency.
 *   <li><b>Shutdown and suspects.</b> A worker that is stopping only settles. So does one that makes room for a job that
 *       must run alone, as {@link Isolation} tells.
 *   <li><b>Slots.</b> The free ones go, in rotation, to the feeds that may have jobs, as their {@link FeedState} tells.
 *       A slot holds one job, or one batch, and must be free in both the worker and the handler.
 * </ol>
 *
 * <p>Times are readings of {@code MonotonicClock}. Only the fetcher's thread may call it, unless a method says so.
 */
final class ClaimPlanner {
    private static final long LONGEST_WAIT = Duration.ofSeconds(1).toNanos();
    private static final long LONGEST_TURN = Duration.ofMillis(10).toNanos();
    private static final int JOBS_IN_A_TURN = 128;

    /** Below this many slots, splitting them over two calls costs more in round trips than it gains in overlap. */
    private static final int SLOTS_TO_SPLIT = 64;

    /** How sources share a worker. */
    enum Order {
        /** Each takes what is free when its turn comes. */
        IN_TURN,
        /** Of those with a backlog, the one that has had the fewest runs for its weight goes next. */
        BY_WEIGHT,
        /** A source waits until those that were added before it are known to be empty. */
        STRICT
    }

    private final Slots slots;
    private final Order order;
    private final Isolation isolation;
    private final List<SourceState> sources = new ArrayList<>();
    private final List<FeedState> feeds = new ArrayList<>();
    private final List<Call> planned = new ArrayList<>();
    private int firstInRotation;
    private int unsettledJobs;
    private volatile boolean stopping;

    ClaimPlanner(int concurrency, Order order, SuspectPermit permit) {
        this.slots = new Slots(concurrency);
        this.order = order;
        this.isolation = new Isolation(permit);
    }

    /** Adds a source. They are numbered from zero. */
    void addSource(int concurrency, int batchSize, int weight) {
        sources.add(new SourceState(concurrency, batchSize, weight));
    }

    /** Adds a feed to a source. They too are numbered from zero, across all sources. */
    void addFeed(int source) {
        FeedState feed = new FeedState(feeds.size(), source);
        feeds.add(feed);
        sources.get(source).partitions.add(feed);
    }

    /** Returns the calls to make now, which count as made. The next plan reuses the list. */
    List<Call> plan(long now) {
        planned.clear();
        freeSlotsOfStalledCalls(now);
        for (SourceState source : sources) {
            source.passTurnIfOver(now);
        }
        if (order == Order.BY_WEIGHT) {
            yieldByWeight(now);
        } else if (order == Order.STRICT) {
            yieldToEarlierSources(now);
        }
        isolateSuspects(now);
        if (stopping || isolation.holdsClaims()) {
            settleOnly(now);
        } else {
            offerSlots(now);
        }
        return planned;
    }

    /** Returns when to plan again, if no event comes first. */
    long nextPlanAt(long now) {
        if (!planned.isEmpty()) {
            return now;
        }
        long next = Math.min(now + LONGEST_WAIT, isolation.nextChange(now));
        for (FeedState feed : feeds) {
            long turnEndsAt = sourceOf(feed).turnEndsAt;
            next = Math.min(next, Math.min(feed.nextChange(now), turnEndsAt > now ? turnEndsAt : NEVER));
        }
        return next;
    }

    private void freeSlotsOfStalledCalls(long now) {
        for (FeedState feed : feeds) {
            for (Call call : feed.calls) {
                if (!call.stalled && now >= call.stallsAt) {
                    call.stalled = true;
                    use(feed, -call.slots, -call.slotsForRecovered);
                }
            }
        }
    }

    private void yieldByWeight(long now) {
        double least = Double.POSITIVE_INFINITY;
        for (SourceState source : sources) {
            least = source.slots.free() > 0 && source.hasBacklog(now) ? Math.min(least, source.lead) : least;
        }
        double base = Double.isInfinite(least) ? 0 : least;
        double twoTurns = 2.0 * slots.limit;
        for (SourceState source : sources) {
            // A source saves nothing up while it is idle, and no source is ever more than two turns off.
            boolean backlog = source.hasBacklog(now);
            source.lead = Math.min(Math.max(source.lead - base, backlog ? -twoTurns : 0), twoTurns);
            source.yielding = backlog && source.lead > 0;
        }
    }

    private void yieldToEarlierSources(long now) {
        boolean wanted = false;
        for (SourceState source : sources) {
            source.yielding = wanted;
            wanted |= source.slots.free() > 0 && source.partitions.stream().anyMatch(feed -> feed.mayHaveJobs(now));
        }
    }

    private void isolateSuspects(long now) {
        FeedState suspected = null;
        for (FeedState feed : feeds) {
            suspected = feed.hasSuspectsWaiting() ? feed : suspected;
        }
        if (isolation.advance(suspected != null && !stopping, isEmpty(), now) && suspected != null) {
            call(suspected, 1, true, now);
        }
    }

    private void settleOnly(long now) {
        for (FeedState feed : feeds) {
            // While a worker empties itself, another may take the suspect. Asking again is how it finds out.
            boolean check = !stopping && !isolation.isAlone() && feed.isSuspectCheckDue(now);
            if (feed.canCall(now) && (feed.hasResults || check)) {
                call(feed, 0, false, now);
            }
        }
    }

    /** Feeds that were empty share the slots. Those with a backlog take larger turns, since each call has its cost. */
    private void offerSlots(long now) {
        int largest = slots.limit < SLOTS_TO_SPLIT ? slots.limit : (slots.limit + 1) / 2;
        int claimers = 0;
        for (FeedState feed : feeds) {
            claimers += mayClaim(feed, now) ? 1 : 0;
        }
        int first = firstInRotation;
        for (int i = 0; i < feeds.size(); i++) {
            FeedState feed = feeds.get((first + i) % feeds.size());
            if (mayClaim(feed, now)) {
                int equalPart = (slots.free() + claimers - 1) / claimers;
                call(feed, feed.wasEmpty() ? Math.min(equalPart, largest) : largest, false, now);
                firstInRotation = feed.number + 1;
                claimers--;
            } else if (feed.hasResults && feed.canCall(now)) {
                call(feed, 0, false, now);
            }
        }
    }

    private boolean mayClaim(FeedState feed, long now) {
        SourceState source = sourceOf(feed);
        return feed.canCall(now)
                && freeSlots(feed) > 0
                && !source.yielding
                // A partition that was empty may always be asked, so that a lone job is never kept waiting for a turn.
                && (source.hasTurn(feed) || feed.wasEmpty())
                // A call that must be made anyway might as well ask.
                && (feed.hasResults || feed.isPollDue(now));
    }

    private void call(FeedState feed, int offered, boolean idle, long now) {
        SourceState source = sourceOf(feed);
        int reserved = Math.max(Math.min(Math.min(offered, freeSlots(feed)), Limits.CALL_JOBS / source.batchSize), 0);
        int forRecovered = Math.min(reserved, source.slots.freeForRecovered());
        use(feed, reserved, forRecovered);
        source.countInTurn(feed, reserved * source.batchSize, now);
        planned.add(feed.beginCall(reserved, forRecovered, source.batchSize, idle, now));
    }

    /** Notes an answer. If the call asked for jobs, {@link #polled} follows once they have been started. */
    void answered(Call call, Feed.Batch batch, long now) {
        endCall(call).answered(batch, now);
        if (call.demand.idle() && !batch.alone() && !call.stalled) {
            isolation.resume(0);
        }
    }

    /** Returns whether the next run from an answer may start. If not, its jobs are to be given back. */
    boolean mayStart(Call call, Feed.Batch batch) {
        // A stalled call gave its slots up, and other feeds may have taken them.
        boolean wouldJoinSuspect = call.stalled && (batch.alone() || isolation.isAlone());
        return !stopping && !wouldJoinSuspect && freeSlots(feeds.get(call.feed)) > 0;
    }

    /** Notes what a claim found, and whether a new job will cause a wake-up. */
    void polled(Call call, Feed.Batch batch, boolean watched, long now) {
        feeds.get(call.feed).polled(call, batch, watched, now);
    }

    /** Notes a call that Redis refused. The feed gets no other before {@code retryAt}. */
    void failed(Call call, long retryAt, long now) {
        endCall(call).failed(retryAt, now);
    }

    void woken(int feed, long now) {
        feeds.get(feed).wake(now);
    }

    /** Notes whether a feed has results that no call has taken yet. */
    void setHasResults(int feed, boolean hasResults) {
        feeds.get(feed).hasResults = hasResults;
    }

    void runStarted(int feed, int jobs, boolean recovered) {
        SourceState source = sourceOf(feeds.get(feed));
        source.lead += 1.0 / source.weight;
        unsettledJobs += jobs;
        use(feeds.get(feed), 1, recovered ? 1 : 0);
    }

    void slotFreed(int feed, boolean recovered) {
        use(feeds.get(feed), -1, recovered ? -1 : 0);
    }

    /** Notes that a job has been settled, or has lost its lease. */
    void jobSettled() {
        unsettledJobs--;
    }

    /** Ends all claiming. Any thread may call this. */
    void stop() {
        stopping = true;
    }

    /** Gives the suspect permit back, when no more plans will be made. Any thread may call this. */
    void close() {
        isolation.close();
    }

    boolean isStalled(int feed) {
        return feeds.get(feed).isStalled();
    }

    /** Returns whether the worker is stopping, and every job that was started has been settled. */
    boolean isDrained() {
        return stopping && unsettledJobs == 0;
    }

    /** Returns whether the worker is stopping, and no handler and no call is under way. */
    boolean isAtRest() {
        return stopping && isEmpty() && feeds.stream().allMatch(feed -> feed.calls.isEmpty());
    }

    private boolean isEmpty() {
        return unsettledJobs == 0 && slots.used == 0;
    }

    private FeedState endCall(Call call) {
        FeedState feed = feeds.get(call.feed);
        feed.calls.remove(call);
        if (!call.stalled) {
            use(feed, -call.slots, -call.slotsForRecovered);
        }
        return feed;
    }

    private int freeSlots(FeedState feed) {
        return Math.min(sourceOf(feed).slots.free(), slots.free());
    }

    /** Takes slots, of which some may go to recovered work. Negative numbers give them back. */
    private void use(FeedState feed, int count, int forRecovered) {
        slots.used += count;
        sourceOf(feed).slots.used += count;
        sourceOf(feed).slots.recovered += forRecovered;
    }

    private SourceState sourceOf(FeedState feed) {
        return sources.get(feed.source);
    }

    /** The slots of a worker, or of one of its handlers. A slot is used by a run, or by a call that may bring one. */
    private static final class Slots {
        final int limit;
        int used;
        int recovered;

        Slots(int limit) {
            this.limit = limit;
        }

        int free() {
            return limit - used;
        }

        /** Recovered work may use half of a handler's slots, so that new work stays prompt. */
        int freeForRecovered() {
            return Math.max(Math.max(limit / 2, 1) - recovered, 0);
        }
    }

    /** What the feeds of one source have in common. */
    private static final class SourceState {
        final Slots slots;
        final int batchSize;
        final int weight;
        final List<FeedState> partitions = new ArrayList<>();

        /** How far the source is ahead of the others, in runs for each unit of its weight. */
        double lead;

        boolean yielding;
        int turn;
        int jobsInTurn;
        long turnEndsAt = NEVER;

        SourceState(int concurrency, int batchSize, int weight) {
            this.slots = new Slots(concurrency);
            this.batchSize = batchSize;
            this.weight = weight;
        }

        boolean hasBacklog(long now) {
            return partitions.stream().anyMatch(feed -> feed.hasBacklog(now));
        }

        boolean hasTurn(FeedState feed) {
            return partitions.get(turn).equals(feed);
        }

        /** A turn starts with its first claim, so that slow jobs make it pass from claim to claim. */
        void countInTurn(FeedState feed, int jobs, long now) {
            if (jobs > 0 && partitions.size() > 1 && hasTurn(feed)) {
                jobsInTurn += jobs;
                turnEndsAt = Math.min(turnEndsAt, now + LONGEST_TURN);
            }
        }

        void passTurnIfOver(long now) {
            boolean over = now >= turnEndsAt || jobsInTurn >= JOBS_IN_A_TURN;
            if (partitions.size() > 1 && (over || !partitions.get(turn).hasBacklog(now))) {
                int last = turn;
                do {
                    turn = (turn + 1) % partitions.size();
                } while (turn != last && !partitions.get(turn).hasBacklog(now));
                jobsInTurn = 0;
                turnEndsAt = NEVER;
            }
        }
    }
}
