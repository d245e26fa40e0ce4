package dev.holdfast.jdbc;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.QueueFullException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.relay.Handover;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Moves rows to Redis, a batch in each transaction, by the steps that {@link Handover} lays down. For one thread. */
final class Mover {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);

    /** Under a load that never lets a pass reach the end, the rows behind it must still get their turn. */
    private static final int BATCHES_IN_A_PASS = 20;

    private static final Duration FIRST_RETRY = Duration.ofSeconds(1);
    private static final Duration LONGEST_RETRY = Duration.ofMinutes(1);

    private final Handover handover;
    private final DataSource dataSource;
    private final OutboxOptions options;
    private final Holdups holdups = new Holdups();
    private CompletableFuture<?> releasing = CompletableFuture.completedFuture(null);
    private long moved;

    /** The batch that has been sent, and whose rows have yet to be deleted. */
    private @Nullable Load underWay;

    Mover(Handover handover, DataSource dataSource, OutboxOptions options) {
        this.handover = handover;
        this.dataSource = dataSource;
        this.options = options;
    }

    /** Makes one pass, and returns how many rows it moved. */
    long pass(BooleanSupplier stopping) throws SQLException {
        Pass pass = new Pass(holdups.resting());
        moved = 0;
        try {
            boolean more = true;
            while (more && moved < (long) BATCHES_IN_A_PASS * options.batchSize() && !stopping.getAsBoolean()) {
                more = moveNext(pass);
            }
        } finally {
            // After a failure too, or a pool with no second connection to spare would let no batch finish.
            finishUnderWay(pass);
            releasing.join();
        }
        return moved;
    }

    /** Reads a batch while Redis adds the one before, and returns whether the pass may have more rows. */
    private boolean moveNext(Pass pass) throws SQLException {
        Load load = Load.take(Transaction.readCommitted(dataSource), options, pass);
        boolean sent = false;
        try {
            // Rows must not overtake refused ones, so after a refusal these are let go and taken again.
            if (!load.reserve(handover) || (underWay != null && !underWay.awaitAllAccepted())) {
                finishUnderWay(pass);
                return true;
            }
            load.send();
            finishUnderWay(pass);
            underWay = load;
            sent = true;
        } finally {
            if (!sent) {
                load.close();
            }
        }
        if (load.batch().hasOrderKeys()) {
            // While these rows stand, they would bar the next batch's rows that share their keys.
            finishUnderWay(pass);
        }
        return load.batch().advance(pass);
    }

    private void finishUnderWay(Pass pass) throws SQLException {
        try (Load load = underWay) {
            underWay = null;
            if (load != null) {
                finish(load, pass);
            }
        }
    }

    private void finish(Load load, Pass pass) throws SQLException {
        List<Long> accepted = new ArrayList<>();
        Map<String, Refusal> firstRefusals = new HashMap<>();
        for (Load.Outcome outcome : load.awaitOutcomes()) {
            Row row = outcome.row();
            HoldfastException cause = outcome.refusal();
            if (cause == null) {
                accepted.add(row.id());
                holdups.noteProgress(row.destination());
            } else {
                firstRefusals.putIfAbsent(row.destination(), new Refusal(row, cause));
            }
        }
        for (Refusal refusal : firstRefusals.values()) {
            holdUp(refusal, load.table(), pass);
        }
        for (Batch.Unreadable bad : load.batch().unreadable()) {
            putOff(load.table(), bad.row(), bad.reason());
        }
        load.table().delete(accepted);
        releasing.join();
        releasing = load.commit().exceptionally(failure -> {
            LOG.debug("Some markers are left for the next sweep.", failure);
            return null;
        });
        moved += accepted.size();
    }

    private record Refusal(Row row, HoldfastException cause) {}

    /** The rows behind the first that was refused only failed with it. That one steps aside if it may be to blame. */
    private void holdUp(Refusal refusal, OutboxTable table, Pass pass) throws SQLException {
        HoldfastException cause = refusal.cause();
        pass.skipDestination(refusal.row().destination());
        holdups.noteFailure(refusal.row().destination(), cause);
        if (!(cause instanceof RedisUnavailableException
                || cause instanceof OutcomeUnknownException
                || cause instanceof QueueFullException)) {
            putOff(table, refusal.row(), String.valueOf(cause.getMessage()));
        }
    }

    private void putOff(OutboxTable table, Row row, String reason) throws SQLException {
        if (row.failures() == 0) {
            LOG.warn("Row {} of {} cannot be relayed, and will be tried again. {}", row.id(), options.table(), reason);
        }
        table.putOff(row, Holdups.backoff(FIRST_RETRY, row.failures(), LONGEST_RETRY), reason);
    }
}
