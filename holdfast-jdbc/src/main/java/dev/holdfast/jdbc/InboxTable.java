package dev.holdfast.jdbc;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.RetryAfter;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The inbox's statements, on one connection. */
final class InboxTable {
    static final String KIND = "inbox";
    static final int PRUNE_BATCH = 1_000;

    private static final int FORMAT = 1;
    private static final String BY_KEY = " WHERE effect = ? AND job_key = ?";
    private static final Duration LOOK_AGAIN = Duration.ofSeconds(1);

    /** The effect of marker rows. No stored name is this, since a name that starts so is replaced by its hash. */
    private static final String MARKER = Keys.HASHED;

    /** A record that a run has added, and has yet to commit. */
    record Pending(String effect, String key, Duration keepFor, String marker) {}

    private final Table table;
    private final boolean onPostgres;

    InboxTable(Connection connection, String name) throws SQLException {
        this.table = Table.on(connection, KIND, name);
        this.onPostgres = table.dialect() == Dialect.POSTGRESQL;
    }

    /**
     * As {@link #add}, for a run that calls {@link #confirm} or {@link #commit} after its work.
     *
     * <p>MySQL and H2 answer a deadlock by rolling the transaction back, and the next statement begins a new one. A
     * duplicate that was waiting then adds the same record, so finding that later proves nothing. The run therefore also
     * adds a marker row with a random key, which it deletes before it commits.
     *
     * @throws RetryAfter if another delivery held the record, and the database ended the wait
     */
    Optional<Pending> addPending(String effect, String key, Duration keepFor) throws SQLException {
        String marker = onPostgres ? "" : UUID.randomUUID().toString();
        try {
            return add(effect, key, keepFor, marker)
                    ? Optional.of(new Pending(effect, key, keepFor, marker))
                    : Optional.empty();
        } catch (SQLException e) {
            if (table.dialect().isLockConflict(e)) {
                throw new RetryAfter(LOOK_AGAIN, "Another transaction holds the job's record. " + e.getMessage());
            }
            throw e;
        }
    }

    /** Returns false if the record exists. Of two transactions that add the same one, the second waits for the first. */
    boolean add(String effect, String key, Duration keepFor, @Nullable String marker) throws SQLException {
        Sql insert = insert(effect, key, keepFor);
        if (marker != null) {
            insert.add(", (" + columnValues() + ")", MARKER, marker, keepFor.toMillis());
        }
        boolean added = onPostgres
                ? addOnPostgres(effect, key, keepFor)
                : addInConnectionCharset(effect, key, keepFor) && insert.insertUnlessPresent();
        if (!added) {
            checkFormat(effect, key);
        }
        return added;
    }

    /**
     * Above READ COMMITTED, {@code ON CONFLICT} aborts the transaction if the record is newer than its snapshot. An ordinary
     * insert reports that record as a duplicate, but needs a savepoint. The first statement leaves those levels out, so
     * that the usual case takes one round trip.
     */
    private boolean addOnPostgres(String effect, String key, Duration keepFor) throws SQLException {
        Connection connection = table.connection();
        if (insertInto()
                .add(" SELECT " + columnValues(), effect, key, keepFor.toMillis())
                .add(" WHERE current_setting('transaction_isolation') IN ('read committed', 'read uncommitted')")
                .insertUnlessPresent()) {
            return true;
        }
        if (connection.getTransactionIsolation() <= Connection.TRANSACTION_READ_COMMITTED) {
            return false;
        }
        Savepoint before = connection.setSavepoint();
        boolean added = insert(effect, key, keepFor).insertUnlessDuplicate();
        if (!added) {
            connection.rollback(before);
        }
        connection.releaseSavepoint(before);
        return added;
    }

    /**
     * The first release stores a record in the character set of its MySQL connection. Adding that form too finds its
     * records, and lets it find ours. A form that may as well stand for other text is left out, since taking it for a
     * repeat would lose an effect: one with characters missing, and one that is also valid UTF-8.
     *
     * @return false if the record exists in that form
     */
    private boolean addInConnectionCharset(String effect, String key, Duration keepFor) throws SQLException {
        if (table.dialect() != Dialect.MYSQL || US_ASCII.newEncoder().canEncode(effect + key)) {
            return true;
        }
        String query = "SELECT CAST(? AS BINARY), CAST(? AS BINARY), CAST(CONVERT(? USING utf8mb4) AS BINARY)";
        try (PreparedStatement statement = table.connection().prepareStatement(query)) {
            statement.setString(1, effect);
            statement.setString(2, key);
            statement.setString(3, effect + key);
            try (ResultSet sent = statement.executeQuery()) {
                sent.next();
                byte[] sentEffect = sent.getBytes(1);
                byte[] sentKey = sent.getBytes(2);
                boolean distinct = Arrays.equals(sent.getBytes(3), (effect + key).getBytes(UTF_8))
                        && !(isUtf8(sentEffect) && isUtf8(sentKey))
                        && Math.max(sentEffect.length, sentKey.length) <= Keys.COLUMN_BYTES;
                return !distinct || insert(sentEffect, sentKey, keepFor).insertUnlessPresent();
            }
        }
    }

    private static boolean isUtf8(byte[] bytes) {
        return Arrays.equals(new String(bytes, UTF_8).getBytes(UTF_8), bytes);
    }

    private Sql insert(Object effect, Object key, Duration keepFor) {
        return insertInto().add(" VALUES (" + columnValues() + ")", effect, key, keepFor.toMillis());
    }

    private Sql insertInto() {
        return table.sql("INSERT INTO " + table.name() + " (format, effect, job_key, expires_at)");
    }

    private String columnValues() {
        return FORMAT + ", ?, ?, " + table.dialect().later();
    }

    /** A newer record may not mean that the effect has happened, and then skipping the job would lose it. */
    private void checkFormat(String effect, String key) throws SQLException {
        Sql select = table.sql("SELECT format FROM " + table.name() + BY_KEY, effect, key);
        for (int format : select.query(row -> row.getInt(1))) {
            if (format > FORMAT) {
                throw new SQLException(
                        "A record of the inbox '%s' is in format %d, but this version of Holdfast reads format %d. Upgrade it."
                                .formatted(table.name(), format, FORMAT));
            }
        }
    }

    /**
     * Fails if the transaction that added the record has been lost. That happens when a handler swallows an error that
     * ended it, and a driver then reports success for a commit that keeps nothing, or only the later changes.
     */
    void confirm(Pending pending) throws SQLException {
        // PostgreSQL fails any statement in an aborted transaction. Unlike a query, an insert takes no predicate lock,
        // which at SERIALIZABLE would make unrelated jobs conflict.
        boolean lost = onPostgres
                ? insert(pending.effect(), pending.key(), pending.keepFor()).insertUnlessPresent()
                : table.sql("DELETE FROM " + table.name() + BY_KEY, MARKER, pending.marker())
                                .update()
                        == 0;
        if (lost) {
            throw new SQLException("The transaction was rolled back under the handler, which went on. Let errors such"
                    + " as deadlocks leave the handler, so that the job is retried.");
        }
    }

    /** Commits, unless the transaction has been lost. See {@link #confirm}. */
    void commit(Transaction transaction, Pending pending) throws SQLException {
        if (onPostgres) {
            // This check shares the commit's round trip.
            try (PreparedStatement statement = table.connection().prepareStatement("SELECT 1; COMMIT")) {
                statement.execute();
            }
        } else {
            confirm(pending);
        }
        transaction.commit();
    }

    /** Deletes a bounded number of expired records, passing over those that another pruner has, and counts them. */
    int prune() throws SQLException {
        String expired = "SELECT effect, job_key FROM %s WHERE expires_at < %s ORDER BY expires_at LIMIT %d"
                        .formatted(table.name(), table.dialect().now(), PRUNE_BATCH)
                + " FOR UPDATE SKIP LOCKED";
        List<List<Object>> keys = table.sql(expired).query(row -> List.of(row.getObject(1), row.getObject(2)));
        table.sql("DELETE FROM " + table.name() + BY_KEY).updateEach(keys);
        return keys.size();
    }
}
