package dev.holdfast.jdbc;

import static java.util.Objects.requireNonNull;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.QueueFullException;
import dev.holdfast.RedisUnavailableException;
import dev.holdfast.relay.Handover;
import dev.holdfast.relay.Parcel;
import dev.holdfast.relay.Shipment;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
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
            return moved;
        } finally {
            releasing.join();
        }
    }

    /** Returns whether the pass may have more rows. */
    private boolean moveNext(Pass pass) throws SQLException {
        try (Transaction transaction = Transaction.readCommitted(dataSource)) {
            OutboxTable table = new OutboxTable(transaction.connection(), options.table());
            Batch batch = Batch.take(table, pass, options.batchSize());
            // Read afresh each time, since relays must agree on the markers even if the tables are made anew.
            Set<String> destinations = batch.destinations();
            Map<String, String> prefixes = table.routes().prefixesOf(destinations);
            if (prefixes.size() < destinations.size()) {
                // A prefix must be committed before it is used. The order keeps two relays from a deadlock.
                for (String destination : new TreeSet<>(destinations)) {
                    table.routes().add(destination);
                }
                transaction.commit();
                return true;
            }
            for (Batch.Unreadable bad : batch.unreadable()) {
                putOff(table, bad.row(), bad.reason());
            }
            if (batch.items().isEmpty()) {
                transaction.commit();
            } else {
                ship(batch.items(), prefixes, table, transaction, pass);
            }
            return batch.advance(pass);
        }
    }

    private void ship(
            List<Batch.Item> items, Map<String, String> prefixes, OutboxTable table, Transaction transaction, Pass pass)
            throws SQLException {
        Map<String, Parcel> parcels = new LinkedHashMap<>(2 * items.size());
        for (Batch.Item item : items) {
            Row row = item.row();
            String prefix = requireNonNull(prefixes.get(row.destination()));
            parcels.put(Row.marker(prefix, row.id(), row.nonce()), item.parcel());
        }
        Shipment shipment = handover.reserve(parcels);
        table.confirmLock(items.get(0).row());
        Map<String, HoldfastException> refused = shipment.send().join();

        List<Long> accepted = new ArrayList<>(items.size());
        Map<String, Refusal> firstRefusals = new HashMap<>();
        Iterator<String> markers = parcels.keySet().iterator();
        for (Batch.Item item : items) {
            Row row = item.row();
            HoldfastException cause = refused.get(markers.next());
            if (cause == null) {
                accepted.add(row.id());
                holdups.noteProgress(row.destination());
            } else {
                firstRefusals.putIfAbsent(row.destination(), new Refusal(row, cause));
            }
        }
        for (Refusal refusal : firstRefusals.values()) {
            holdUp(refusal, table, pass);
        }
        table.delete(accepted);
        transaction.commit();
        moved += accepted.size();
        release(shipment);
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

    /** Redis drops the markers while the next batch is read. */
    private void release(Shipment shipment) {
        releasing.join();
        releasing = shipment.release().exceptionally(failure -> {
            LOG.debug("Some markers are left for the next sweep.", failure);
            return null;
        });
    }
}
