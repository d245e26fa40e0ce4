package dev.holdfast.jdbc;

import dev.holdfast.HoldfastException;
import dev.holdfast.internal.relay.RelayTarget;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Drops the markers of relays that died between deleting their rows and releasing them. */
final class MarkerSweeper {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int PAGE = 100;

    private final RelayTarget target;
    private final DataSource dataSource;
    private final String table;

    MarkerSweeper(RelayTarget target, DataSource dataSource, String table) {
        this.target = target;
        this.dataSource = dataSource;
        this.table = table;
    }

    void sweep(BooleanSupplier stopping) throws SQLException {
        String last = "";
        Map<String, String> routes;
        do {
            try (Transaction transaction = Transaction.readCommitted(dataSource)) {
                routes = new OutboxTable(transaction.connection(), table)
                        .routes()
                        .after(last, PAGE);
            }
            for (Map.Entry<String, String> route : routes.entrySet()) {
                if (stopping.getAsBoolean()) {
                    return;
                }
                last = route.getKey();
                sweep(route.getKey(), route.getValue());
            }
        } while (routes.size() == PAGE);
    }

    private void sweep(String destination, String prefix) {
        try {
            target.sweep(destination, prefix, markers -> withoutRows(markers, prefix));
        } catch (HoldfastException e) {
            LOG.debug("The markers of {} are left for the next sweep.", destination, e);
        }
    }

    /** A marker is only made for a committed row, so a row that is not found after its marker was seen is gone. */
    private Set<String> withoutRows(Set<String> markers, String prefix) {
        List<Long> ids =
                markers.stream().map(marker -> Row.idIn(marker, prefix)).toList();
        try (Transaction transaction = Transaction.readCommitted(dataSource)) {
            Set<String> gone = new HashSet<>(markers);
            new OutboxTable(transaction.connection(), table)
                    .markersOf(ids, prefix)
                    .forEach(gone::remove);
            return gone;
        } catch (SQLException e) {
            throw new HoldfastException("The outbox cannot be read. " + e.getMessage(), e);
        }
    }
}
