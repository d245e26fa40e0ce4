package dev.holdfast.server;

import static java.util.stream.Collectors.toMap;

import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The cluster as one node sees it: a parsed {@code CLUSTER NODES}. */
record ClusterView(List<Member> members) {

    /** One node. Its primary's id is "-" if it is a primary itself. */
    record Member(String id, int port, Set<String> flags, String primaryId, long epoch, BitSet slots) {
        private static final int FIRST_SLOT_FIELD = 8;

        static Member parse(String line) {
            List<String> fields = List.of(line.split(" ", -1));
            BitSet slots = new BitSet();
            for (String range : fields.subList(FIRST_SLOT_FIELD, fields.size())) {
                // A slot that is on its way in or out is listed once more, in brackets.
                if (!range.startsWith("[")) {
                    String[] ends = range.split("-", -1);
                    slots.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
                }
            }
            return new Member(
                    fields.get(0),
                    Integer.parseInt(fields.get(1).replaceFirst(".*:(\\d+)@.*", "$1")),
                    Set.of(fields.get(2).split(",", -1)),
                    fields.get(3),
                    Long.parseLong(fields.get(6)),
                    slots);
        }

        boolean isReachable() {
            return Set.of("myself", "master", "slave").containsAll(flags);
        }
    }

    static ClusterView of(LocalServer node) {
        return new ClusterView(
                node.call("CLUSTER", "NODES").get(0).lines().map(Member::parse).toList());
    }

    Member myself() {
        return members.stream()
                .filter(member -> member.flags().contains("myself"))
                .findFirst()
                .orElseThrow();
    }

    boolean reaches(LocalServer node) {
        return members.stream().anyMatch(member -> member.port() == node.port() && member.isReachable());
    }

    /** Returns each node's primary and slots, by id, which is what the nodes of a settled cluster agree on. */
    Map<String, List<Object>> layout() {
        return members.stream().collect(toMap(Member::id, member -> List.of(member.primaryId(), member.slots())));
    }
}
