package dev.holdfast.internal.redis;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Which primary serves each slot, at one moment. Outside a cluster, one serves them all. */
public final class SlotMap {
    /** One entry for each slot, or a single one. */
    private final List<Address> owners;

    private final Set<Address> replicas;

    private SlotMap(List<Address> owners, Set<Address> replicas) {
        this.owners = owners;
        this.replicas = replicas;
    }

    static SlotMap single(Address primary) {
        return new SlotMap(List.of(primary), Set.of());
    }

    /** Reads the reply of {@code CLUSTER SLOTS}. */
    static SlotMap ofCluster(Reply reply, Address asked) {
        // Whoever is asked for a slot that nobody serves says so.
        List<Address> owners = new ArrayList<>(Collections.nCopies(HashSlots.COUNT, asked));
        Set<Address> replicas = new HashSet<>();
        for (Reply range : reply.rest(Reply::array)) {
            int first = (int) range.number();
            int last = (int) range.number();
            Collections.fill(owners.subList(first, last + 1), address(range.array(), asked));
            replicas.addAll(range.rest(replica -> address(replica.array(), asked)));
        }
        return new SlotMap(owners, replicas);
    }

    private static Address address(Reply node, Address asked) {
        String host = node.textOrNull();
        return new Address(host == null || host.isEmpty() ? asked.host() : host, (int) node.number());
    }

    public boolean isCluster() {
        return owners.size() > 1;
    }

    /** Returns a name for the primary that serves a slot. */
    public String ownerName(int slot) {
        return ownerOf(slot).toString();
    }

    /** Returns the name of each primary, with a key by which a request finds its way there. */
    public Map<String, String> keyByPrimary() {
        Map<String, String> keys = new LinkedHashMap<>();
        for (Address primary : primaries()) {
            keys.put(primary.toString(), isCluster() ? HashSlots.tagFor(owners.indexOf(primary)) : "");
        }
        return keys;
    }

    public int primaryCount() {
        return primaries().size();
    }

    Address ownerOf(int slot) {
        return owners.get(isCluster() ? slot : 0);
    }

    Set<Address> primaries() {
        return new LinkedHashSet<>(owners);
    }

    Set<Address> replicas() {
        return replicas;
    }

    boolean hasSameOwnersAs(SlotMap other) {
        return owners.equals(other.owners);
    }
}
