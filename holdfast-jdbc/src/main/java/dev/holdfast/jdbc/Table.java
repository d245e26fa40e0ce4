package dev.holdfast.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.sql.DataSource;

/**
 * One of our tables, as reached through one connection.
 *
 * @param kind "inbox" or "outbox", which names the schema's file
 */
record Table(Connection connection, Dialect dialect, String kind, String name) {
    /** Leaves room for the endings of index names within PostgreSQL's 63 characters. */
    private static final Pattern NAME = Pattern.compile("([A-Za-z_]\\w{0,62}\\.)?[A-Za-z_]\\w{0,47}");

    private static final Pattern CREATED = Pattern.compile("CREATE TABLE IF NOT EXISTS (\\S+)");
    private static final int CREATE_TRIES = 3;

    static Table on(Connection connection, String kind, String name) throws SQLException {
        return new Table(requireNonNull(connection, "connection"), Dialect.of(connection), kind, name);
    }

    /** A name is the one thing that cannot be bound, so it may hold nothing that SQL gives a meaning. */
    static String checkName(String name) {
        if (!NAME.matcher(requireNonNull(name, "table")).matches()) {
            throw new IllegalArgumentException("'" + name + "' cannot be a table's name. Use up to 48 letters, digits"
                    + " and underscores that do not start with a digit, with a schema and a dot in front if need be.");
        }
        return name;
    }

    /**
     * Runs the schema's file if a table is missing. It looks first, since even {@code IF NOT EXISTS} needs the right to
     * create, and may wait for every open transaction. PostgreSQL fails all but one of those who create a table at once,
     * and the rest try again.
     */
    static void create(DataSource dataSource, String kind, String name) throws SQLException {
        for (int tries = 1; !exists(dataSource, kind, name); tries++) {
            try (Transaction transaction = Transaction.begin(dataSource)) {
                Table table = on(transaction.connection(), kind, name);
                try {
                    for (String statement : table.schema()) {
                        table.sql(statement).update();
                    }
                    transaction.commit();
                    return;
                } catch (SQLException e) {
                    if (tries == CREATE_TRIES) {
                        throw table.cannotBeCreated(e);
                    }
                }
            }
        }
    }

    private static boolean exists(DataSource dataSource, String kind, String name) throws SQLException {
        try (Transaction transaction = Transaction.begin(dataSource)) {
            Table table = on(transaction.connection(), kind, name);
            String all = CREATED.matcher(String.join(";", table.schema()))
                    .results()
                    .map(found -> found.group(1))
                    .collect(Collectors.joining(", "));
            table.sql("SELECT 1 FROM " + all + " WHERE 1 = 0").query(row -> true);
            return true;
        } catch (SQLException e) {
            if (Dialect.isMissingTable(e)) {
                return false;
            }
            throw e;
        }
    }

    private SQLException cannotBeCreated(SQLException failure) {
        String message = ("The %s '%s' cannot be created (%s). Give the user the right to create tables, or run %s from"
                        + " the holdfast-jdbc jar in a migration.")
                .formatted(kind, name, failure.getMessage(), file());
        return new SQLException(message, failure.getSQLState(), failure.getErrorCode(), failure);
    }

    Sql sql(String text, Object... values) {
        return new Sql(this).add(text, values);
    }

    SQLException explain(SQLException failure) {
        if (!Dialect.isMissingTable(failure)) {
            return failure;
        }
        String message = "A table of the %s '%s' is missing. Run %s from the holdfast-jdbc jar, or call createSchema()."
                .formatted(kind, name, file());
        return new SQLException(message, failure.getSQLState(), failure.getErrorCode(), failure);
    }

    private String file() {
        return "dev/holdfast/jdbc/schema/" + dialect.folder() + "/" + kind + ".sql";
    }

    private List<String> schema() {
        try (InputStream in = requireNonNull(Table.class.getResourceAsStream("/" + file()), file())) {
            String unqualified = name.substring(name.indexOf('.') + 1);
            String text = Pattern.compile("(INDEX (?:IF NOT EXISTS )?)?holdfast_" + kind)
                    .matcher(new String(in.readAllBytes(), UTF_8).replaceAll("--.*", ""))
                    .replaceAll(found -> found.group(1) == null ? name : found.group(1) + unqualified);
            return List.of(text.strip().split(";"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
