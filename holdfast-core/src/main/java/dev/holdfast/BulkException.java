package dev.holdfast;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A bulk call failed after some items were accepted, or may have been. The items fall into three runs: first those
 * {@linkplain #accepted() accepted}, then those whose outcome is {@linkplain #unknown() unknown}, and then the rest,
 * which were not stored.
 */
public final class BulkException extends HoldfastException {
    private static final long serialVersionUID = 1L;

    private final transient List<Enqueued> accepted;
    private final int unknown;
    private final transient Map<Integer, Enqueued> alsoAccepted;

    /** Creates an exception. */
    public BulkException(
            List<Enqueued> accepted, int unknown, Map<Integer, Enqueued> alsoAccepted, HoldfastException cause) {
        super(message(accepted.size(), unknown, cause), cause);
        this.accepted = List.copyOf(accepted);
        this.unknown = unknown;
        this.alsoAccepted = Collections.unmodifiableMap(new TreeMap<>(alsoAccepted));
    }

    private static String message(int accepted, int unknown, HoldfastException cause) {
        String doubt = unknown == 0 ? "" : ", and the next " + unknown + " may have been";
        return "The first " + accepted + " items were accepted" + doubt + ". " + cause.getMessage();
    }

    /** Returns the results of the leading items, which are stored. */
    public List<Enqueued> accepted() {
        return accepted;
    }

    /** Returns how many items after the accepted ones may or may not be stored. */
    public int unknown() {
        return unknown;
    }

    /**
     * Returns the items of the unknown run that are stored for certain, by their index in the call. There are such
     * items only where a queue has partitions, and some of them answered.
     */
    public Map<Integer, Enqueued> alsoAccepted() {
        return alsoAccepted;
    }
}
