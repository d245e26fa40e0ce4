package dev.holdfast.jdbc;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One statement, put together from text and the values that are bound in it. */
final class Sql {
    /** Reads the current row of a result. */
    interface Reader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private static final Pattern PARAMETER = Pattern.compile("\\?");

    private final Table table;
    private final StringBuilder text = new StringBuilder();
    private final List<Object> values = new ArrayList<>();

    Sql(Table table) {
        this.table = table;
    }

    Sql add(String more, Object... bound) {
        text.append(more);
        Collections.addAll(values, bound);
        return this;
    }

    /** Adds the condition that a column has one of some values, of which there must be at least one. */
    Sql in(String column, Collection<?> any) {
        values.addAll(any);
        return add(column + " IN (?" + ",?".repeat(any.size() - 1) + ")");
    }

    /** As {@link #in}. PostgreSQL takes one array much faster than a list of parameters. */
    Sql inNumbers(String column, Collection<Long> any) throws SQLException {
        return table.dialect() == Dialect.POSTGRESQL
                ? add(column + " = ANY (?)", table.connection().createArrayOf("bigint", any.toArray(Long[]::new)))
                : in(column, any);
    }

    <T> List<T> query(Reader<T> reader) throws SQLException {
        try (PreparedStatement statement = prepare(values);
                ResultSet rows = bind(statement, values).executeQuery()) {
            List<T> read = new ArrayList<>();
            while (rows.next()) {
                read.add(reader.read(rows));
            }
            return read;
        } catch (SQLException e) {
            throw table.explain(e);
        }
    }

    int update() throws SQLException {
        try (PreparedStatement statement = prepare(values)) {
            return bind(statement, values).executeUpdate();
        } catch (SQLException e) {
            throw table.explain(e);
        }
    }

    /** Runs an insert, and returns false if its key was taken. It waits for a transaction that is taking that key. */
    boolean insertUnlessPresent() throws SQLException {
        return add(table.dialect().unlessPresent()).insertUnlessDuplicate();
    }

    /** As {@link #insertUnlessPresent}, but on PostgreSQL a taken key aborts the transaction. */
    boolean insertUnlessDuplicate() throws SQLException {
        try {
            return update() > 0;
        } catch (SQLException e) {
            if (table.dialect().isDuplicate(e)) {
                return false;
            }
            throw e;
        }
    }

    /** Runs the statement once for each list of values, in which null stands for a missing number. */
    void updateEach(List<? extends List<? extends @Nullable Object>> rows) throws SQLException {
        if (rows.isEmpty()) {
            return;
        }
        try (PreparedStatement statement = prepare(rows.get(0))) {
            for (List<? extends @Nullable Object> row : rows) {
                bind(statement, row).addBatch();
            }
            statement.executeBatch();
        } catch (SQLException e) {
            throw table.explain(e);
        }
    }

    /** Prepares the statement for values of these types. Each question mark in its text is a parameter. */
    private PreparedStatement prepare(List<? extends @Nullable Object> sample) throws SQLException {
        Iterator<? extends @Nullable Object> value = sample.iterator();
        return table.connection()
                .prepareStatement(PARAMETER
                        .matcher(text)
                        .replaceAll(found ->
                                value.next() instanceof String ? table.dialect().textParameter() : "?"));
    }

    private PreparedStatement bind(PreparedStatement statement, List<? extends @Nullable Object> values)
            throws SQLException {
        for (int i = 0; i < values.size(); i++) {
            Object value = values.get(i);
            if (value == null) {
                statement.setNull(i + 1, Types.BIGINT);
            } else {
                statement.setObject(
                        i + 1, value instanceof String string ? table.dialect().bindText(string) : value);
            }
        }
        return statement;
    }
}
