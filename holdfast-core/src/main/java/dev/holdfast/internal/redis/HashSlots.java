package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.cluster.SlotHash;
import java.util.Arrays;

/** The hash slots of Redis Cluster. */
public final class HashSlots {
    public static final int COUNT = SlotHash.SLOT_COUNT;

    private HashSlots() {}

    public static int of(String key) {
        return of(key.getBytes(UTF_8));
    }

    static int of(byte[] key) {
        return SlotHash.getSlot(key);
    }

    /** Returns the lowest number that, as a hash tag, puts a key in this slot. */
    public static String tagFor(int slot) {
        return Integer.toString(Tags.BY_SLOT[slot]);
    }

    /** Returns a hash tag that puts a key in the slot of another, and is recognisably that key's where it can be. */
    public static String tagLike(String key) {
        int open = key.indexOf('{');
        int close = open < 0 ? -1 : key.indexOf('}', open);
        if (close > open + 1) {
            return key.substring(open + 1, close);
        }
        return key.indexOf('}') < 0 ? key : tagFor(of(key));
    }

    /** Worked out when first needed, which takes some milliseconds. */
    private static final class Tags {
        static final int[] BY_SLOT = new int[COUNT];

        static {
            Arrays.fill(BY_SLOT, -1);
            for (int tag = 0, missing = COUNT; missing > 0; tag++) {
                int slot = of(Integer.toString(tag));
                if (BY_SLOT[slot] < 0) {
                    BY_SLOT[slot] = tag;
                    missing--;
                }
            }
        }
    }
}
