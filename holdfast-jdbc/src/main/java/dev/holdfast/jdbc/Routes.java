package dev.holdfast.jdbc;

import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The destinations that an outbox has served, each with the random prefix of its markers there. They tell a sweep where
 * to look, and keep it off the markers of other databases that feed the same queue.
 */
final class Routes {
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Table outbox;

    Routes(Table outbox) {
        this.outbox = outbox;
    }

    String name() {
        return outbox.name() + "_routes";
    }

    /** Returns the prefixes of those destinations that have one. */
    Map<String, String> prefixesOf(Collection<String> destinations) throws SQLException {
        return destinations.isEmpty() ? Map.of() : read(select().in("destination", destinations));
    }

    /** Returns the prefixes of some destinations that sort after one, in order. */
    Map<String, String> after(String destination, int limit) throws SQLException {
        return read(select().add("destination > ? ORDER BY destination LIMIT " + limit, destination));
    }

    void add(String destination) throws SQLException {
        String prefix = Long.toUnsignedString(RANDOM.nextLong(), Character.MAX_RADIX) + ".";
        outbox.sql("INSERT INTO " + name() + " (destination, marker_prefix) VALUES (?, ?)", destination, prefix)
                .insertUnlessPresent();
    }

    private Sql select() {
        return outbox.sql(
                "SELECT " + outbox.dialect().selectText("destination") + ", marker_prefix FROM " + name() + " WHERE ");
    }

    private Map<String, String> read(Sql query) throws SQLException {
        Map<String, String> prefixes = new LinkedHashMap<>();
        query.query(row -> Map.entry(outbox.dialect().readText(row, 1), row.getString(2)))
                .forEach(route -> prefixes.put(route.getKey(), route.getValue()));
        return prefixes;
    }
}
