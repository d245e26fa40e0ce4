package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.jdbc.Outbox;
import dev.holdfast.jdbc.OutboxOptions;
import dev.holdfast.jdbc.Relay;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One relay, beside a loop that only reads and deletes the same rows in batches of the same size. */
final class RelayCost {
    private static final int BATCH = OutboxOptions.defaults().batchSize();
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Postgres postgres;
    private final Outbox outbox;
    private final JobQueue<String> queue;

    private RelayCost(Postgres postgres, Holdfast holdfast) {
        this.postgres = postgres;
        this.outbox = Outbox.of(holdfast, postgres.pool());
        this.queue = holdfast.queue("relayed", String.class);
    }

    static Section run(Rig rig) throws InterruptedException {
        try (Postgres postgres = new Postgres(4);
                Holdfast holdfast = Holdfast.connect(rig.server().url())) {
            RelayCost cost = new RelayCost(postgres, holdfast);
            cost.outbox.createSchema();
            TunedSetting batch = TunedSetting.of("batch", BATCH);
            List<CandidateResult> standings = rig.race()
                    .warmedUpOver(1_000 * BATCH)
                    .run(
                            new Candidate("One relay", batch, cost::fill, (rows, size) -> cost.relay(rows)),
                            new Candidate(
                                    "Bare SELECT and DELETE", batch, cost::fill, (rows, size) -> cost.bare(rows)));
            double share = 100 * standings.get(0).rate().over(standings.get(1).rate());
            return Throughput.section(
                    "Emptying an outbox on PostgreSQL",
                    standings,
                    Target.atLeast("Relay, share of a bare SELECT and DELETE", 50, PERCENT, share));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Has the database copy one real row, since inserting each would take far longer than the measuring does. */
    private void fill(int rows) {
        postgres.execute("TRUNCATE holdfast_outbox RESTART IDENTITY");
        postgres.inTransaction(connection -> {
            outbox.enqueueAll(connection, queue, Payloads.batch(0, 1, 1));
            return 1;
        });
        postgres.execute("INSERT INTO holdfast_outbox (nonce, destination, parcel, created_at)"
                + " SELECT hashint8extended(copy, nonce), destination, parcel, created_at"
                + " FROM holdfast_outbox, generate_series(2, " + rows + ") AS copy");
        postgres.execute("ANALYZE holdfast_outbox");
    }

    private Outcome relay(int rows) throws InterruptedException {
        long start = System.nanoTime();
        Outcome outcome;
        try (Relay relay = outbox.startRelay()) {
            while (postgres.number("SELECT COUNT(*) FROM holdfast_outbox WHERE id = " + rows) > 0
                    && System.nanoTime() - start < PATIENCE.toNanos()) {
                Thread.sleep(10);
            }
            outcome = Outcome.since(start, rows);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        return outcome.plusErrors(left() + Math.abs(rows - queue.stats().enqueued()));
    }

    private Outcome bare(int rows) {
        long start = System.nanoTime();
        int deleted;
        do {
            deleted = postgres.inTransaction(RelayCost::takeBatch);
        } while (deleted == BATCH);
        return Outcome.since(start, rows).plusErrors(left());
    }

    private static int takeBatch(Connection connection) throws SQLException {
        List<Long> ids = new ArrayList<>(BATCH);
        try (PreparedStatement select =
                        connection.prepareStatement("SELECT id, destination, parcel FROM holdfast_outbox"
                                + " ORDER BY id LIMIT " + BATCH + " FOR UPDATE SKIP LOCKED");
                ResultSet rows = select.executeQuery();
                PreparedStatement delete =
                        connection.prepareStatement("DELETE FROM holdfast_outbox WHERE id = ANY (?)")) {
            while (rows.next()) {
                ids.add(rows.getLong(1));
                rows.getString(2);
                rows.getBytes(3);
            }
            delete.setArray(1, connection.createArrayOf("bigint", ids.toArray(Long[]::new)));
            return delete.executeUpdate();
        }
    }

    private long left() {
        return postgres.number("SELECT COUNT(*) FROM holdfast_outbox");
    }
}
