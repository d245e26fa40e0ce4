package dev.holdfast.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** Moves slots between two primaries, with the same commands as {@code redis-cli --cluster reshard}. */
final class SlotMover {
    private static final int KEYS_AT_A_TIME = 10;

    /** One MIGRATE carries whole keys, however large they are. */
    private static final Duration TIMEOUT = Duration.ofMinutes(2);

    private SlotMover() {}

    static void move(List<Integer> slots, LocalServer source, LocalServer target) {
        try (Connection from = source.connect(TIMEOUT);
                Connection to = target.connect(TIMEOUT)) {
            String sourceId = from.call("CLUSTER", "MYID").get(0);
            String targetId = to.call("CLUSTER", "MYID").get(0);
            for (int number : slots) {
                String slot = Integer.toString(number);
                to.call("CLUSTER", "SETSLOT", slot, "IMPORTING", sourceId);
                from.call("CLUSTER", "SETSLOT", slot, "MIGRATING", targetId);
                for (List<byte[]> keys = nextKeys(from, slot); !keys.isEmpty(); keys = nextKeys(from, slot)) {
                    from.call(migrate(keys, target));
                }
                // The target first, or each of the two would send clients to the other.
                to.call("CLUSTER", "SETSLOT", slot, "NODE", targetId);
                from.call("CLUSTER", "SETSLOT", slot, "NODE", targetId);
            }
        }
    }

    private static List<byte[]> nextKeys(Connection from, String slot) {
        return from.call(Connection.encode("CLUSTER", "GETKEYSINSLOT", slot, Integer.toString(KEYS_AT_A_TIME)));
    }

    private static List<byte[]> migrate(List<byte[]> keys, LocalServer target) {
        List<byte[]> command = new ArrayList<>(Connection.encode(
                "MIGRATE",
                LocalServer.HOST,
                Integer.toString(target.port()),
                "",
                "0",
                Long.toString(TIMEOUT.toMillis())));
        target.settings().password().ifPresent(password -> command.addAll(Connection.encode("AUTH", password)));
        command.addAll(Connection.encode("KEYS"));
        command.addAll(keys);
        return command;
    }
}
