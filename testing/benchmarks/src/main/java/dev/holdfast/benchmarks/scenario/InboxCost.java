package dev.holdfast.benchmarks.scenario;

import static dev.holdfast.benchmarks.report.Target.Unit.PERCENT;

import dev.holdfast.Handler;
import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.JobQueue;
import dev.holdfast.Worker;
import dev.holdfast.benchmarks.measure.Candidate;
import dev.holdfast.benchmarks.measure.CandidateResult;
import dev.holdfast.benchmarks.measure.Drain;
import dev.holdfast.benchmarks.measure.Outcome;
import dev.holdfast.benchmarks.measure.Payloads;
import dev.holdfast.benchmarks.measure.TunedSetting;
import dev.holdfast.benchmarks.report.Section;
import dev.holdfast.benchmarks.report.Target;
import dev.holdfast.jdbc.Inbox;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** A transfer between two accounts, with a line in a journal, run with the inbox and without it. */
final class InboxCost {
    private static final int CONCURRENCY = 16;
    private static final int ACCOUNTS = 10_000;

    private final Postgres postgres;
    private final Holdfast holdfast;
    private final JobQueue<String> queue;

    private InboxCost(Postgres postgres, Holdfast holdfast) {
        this.postgres = postgres;
        this.holdfast = holdfast;
        this.queue = holdfast.queue("transfers", String.class);
    }

    static Section run(Rig rig) throws InterruptedException {
        try (Postgres postgres = new Postgres(CONCURRENCY);
                Holdfast holdfast = Holdfast.connect(rig.server().url())) {
            Inbox inbox = Inbox.of(postgres.pool());
            inbox.createSchema();
            postgres.execute("CREATE TABLE account (id INT PRIMARY KEY, balance BIGINT);"
                    + " CREATE TABLE journal (id BIGSERIAL PRIMARY KEY, payload TEXT);"
                    + " INSERT INTO account SELECT generate_series(0, " + ACCOUNTS + "), 0; ANALYZE account");
            InboxCost cost = new InboxCost(postgres, holdfast);
            Handler<String> byHand = job -> postgres.inTransaction(connection -> transfer(job, connection));
            List<CandidateResult> standings = rig.race()
                    .warmedUpOver(30_000)
                    .run(
                            cost.entrant("With the inbox", inbox.once("transfer", InboxCost::transfer)),
                            cost.entrant("By hand, with no inbox", byHand));
            double share = 100 * standings.get(0).rate().over(standings.get(1).rate());
            return Throughput.section(
                    "A transaction for each job, on PostgreSQL",
                    standings,
                    Target.atLeast("Inbox, share of the rate without it", 70, PERCENT, share));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Candidate entrant(String name, Handler<String> handler) {
        return new Candidate(
                name,
                TunedSetting.of("concurrency", CONCURRENCY),
                this::fill,
                (jobs, slots) -> drain(jobs, slots, handler));
    }

    private void fill(int jobs) {
        postgres.execute("TRUNCATE journal");
        queue.enqueueAll(Payloads.batch(0, jobs, jobs));
    }

    private Outcome drain(int jobs, int slots, Handler<String> handler) throws InterruptedException {
        Drain drain = new Drain(jobs);
        try (Worker worker = holdfast.worker()
                .concurrency(slots)
                .handle(queue, job -> {
                    handler.handle(job);
                    drain.handle(job.payload());
                })
                .start()) {
            return drain.finish(() -> jobs - queue.stats().completed())
                    .plusErrors(Math.abs(jobs - postgres.number("SELECT COUNT(*) FROM journal")));
        }
    }

    private static int transfer(Job<String> job, Connection connection) throws SQLException {
        int from = 2 * Payloads.numberOf(job.payload()) % ACCOUNTS;
        try (PreparedStatement update =
                        connection.prepareStatement("UPDATE account SET balance = balance + ? WHERE id = ?");
                PreparedStatement journal = connection.prepareStatement("INSERT INTO journal (payload) VALUES (?)")) {
            update.setInt(1, -10);
            update.setInt(2, from);
            update.executeUpdate();
            update.setInt(1, 10);
            update.setInt(2, from + 1);
            update.executeUpdate();
            journal.setString(1, job.payload());
            return journal.executeUpdate();
        }
    }
}
