package dev.holdfast.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;

/** Where the databases' SQL differs. Times come from the database's clock, and spans of time are milliseconds. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2;

    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");
    private static final int MYSQL_DUPLICATE_ENTRY = 1062;

    /** A serialization failure, a deadlock, and a wait for a lock that timed out. */
    private static final Set<String> LOCK_CONFLICT = Set.of("40001", "40P01", "55P03", "HYT00");

    /** MariaDB gives these no state of their own: a row that changed after the snapshot, and a wait that timed out. */
    private static final Set<Integer> MYSQL_LOCK_CONFLICT = Set.of(1020, 1205);

    static Dialect of(Connection connection) throws SQLException {
        String product = connection.getMetaData().getDatabaseProductName();
        return switch (product) {
            case "PostgreSQL" -> POSTGRESQL;
            case "MySQL", "MariaDB" -> MYSQL;
            case "H2" -> H2;
            default ->
                throw new SQLFeatureNotSupportedException(
                        "Holdfast works with PostgreSQL, MariaDB, MySQL and H2, but this database is " + product + ".");
        };
    }

    static boolean isMissingTable(SQLException failure) {
        return failure.getSQLState() != null && NO_SUCH_TABLE.contains(failure.getSQLState());
    }

    String folder() {
        return name().toLowerCase(Locale.ROOT);
    }

    String now() {
        return switch (this) {
            case POSTGRESQL -> "statement_timestamp()";
            case MYSQL -> "UTC_TIMESTAMP(3)";
            case H2 -> "CURRENT_TIMESTAMP";
        };
    }

    /** Returns the time that lies a bound span ahead. */
    String later() {
        return switch (this) {
            case POSTGRESQL -> now() + " + ? * INTERVAL '1 millisecond'";
            case MYSQL -> now() + " + INTERVAL (? * 1000) MICROSECOND";
            case H2 -> "DATEADD(MILLISECOND, CAST(? AS BIGINT), " + now() + ")";
        };
    }

    String since(String time) {
        return switch (this) {
            case POSTGRESQL -> "CAST(EXTRACT(EPOCH FROM " + now() + " - " + time + ") * 1000 AS BIGINT)";
            case MYSQL -> "TIMESTAMPDIFF(MICROSECOND, " + time + ", " + now() + ") DIV 1000";
            case H2 -> "DATEDIFF(MILLISECOND, " + time + ", " + now() + ")";
        };
    }

    /** PostgreSQL aborts the whole transaction at a duplicate key, so there the insert must skip it. */
    String unlessPresent() {
        return this == POSTGRESQL ? " ON CONFLICT DO NOTHING" : "";
    }

    boolean isDuplicate(SQLException failure) {
        return this == MYSQL ? failure.getErrorCode() == MYSQL_DUPLICATE_ENTRY : "23505".equals(failure.getSQLState());
    }

    /** Returns whether a statement failed only because of another transaction. */
    boolean isLockConflict(SQLException failure) {
        return (failure.getSQLState() != null && LOCK_CONFLICT.contains(failure.getSQLState()))
                || (this == MYSQL && MYSQL_LOCK_CONFLICT.contains(failure.getErrorCode()));
    }

    /**
     * Returns the parameter for a text, to which {@link #bindText} gives the value. MySQL's driver would send a string in
     * the connection's character set, with a question mark for each character that the set lacks, and the server may read
     * bound bytes in that set too. So there a text travels as the hex digits of its UTF-8.
     */
    String textParameter() {
        return this == MYSQL ? "UNHEX(?)" : "?";
    }

    String bindText(String text) {
        return this == MYSQL ? HexFormat.of().formatHex(text.getBytes(UTF_8)) : text;
    }

    /** Returns what to select for a column of text, so that {@link #readText} gets it whole on any connection. */
    String selectText(String column) {
        return this == MYSQL ? "CAST(" + column + " AS BINARY)" : column;
    }

    String readText(ResultSet row, int column) throws SQLException {
        return this == MYSQL ? new String(row.getBytes(column), UTF_8) : row.getString(column);
    }
}
