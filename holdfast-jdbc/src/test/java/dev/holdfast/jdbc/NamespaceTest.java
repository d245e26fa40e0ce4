package dev.holdfast.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Holdfast;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;

class NamespaceTest extends OutboxContract {

    @Test
    void aRelayOfAnotherNamespaceIsRefusedUntilTheTableIsGivenUp() throws SQLException {
        Holdfast neighbour = closeLater(
                Holdfast.builder().url(REDIS.url()).namespace(name + "b").build());
        Outbox theirs = Outbox.of(neighbour, pool, options);
        String givingUp = "DELETE FROM " + table + "_routes WHERE destination = ''";
        outbox.startRelay().close();
        commit(queue, List.of("ours"));

        assertThatThrownBy(theirs::startRelay).hasMessageContainingAll("another namespace", givingUp);

        try (Relay again = outbox.startRelay()) {
            eventually().until(() -> outbox.backlog().size() == 0);
        }
        outbox.sweeper().sweep(() -> false);
        assertThat(drain(queue)).containsExactly("ours");

        execute(givingUp);
        theirs.startRelay().close();
        assertThatThrownBy(outbox::startRelay).hasMessageContaining("another namespace");
    }
}
