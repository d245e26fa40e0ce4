package dev.holdfast.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Locale;
import java.util.Set;

/** Where the databases' SQL differs. Times come from the database's clock, and spans of time are milliseconds. */
enum Dialect {
    POSTGRESQL,
    MYSQL,
    H2;

    private static final Set<String> NO_SUCH_TABLE = Set.of("42P01", "42S02", "42S03", "42S04");
    private static final int MYSQL_DUPLICATE_ENTRY = 1062;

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
        return switch (this) {
            case POSTGRESQL -> false;
            case MYSQL -> failure.getErrorCode() == MYSQL_DUPLICATE_ENTRY;
            case H2 -> "23505".equals(failure.getSQLState());
        };
    }
}
