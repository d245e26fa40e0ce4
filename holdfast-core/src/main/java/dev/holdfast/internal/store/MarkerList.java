package dev.holdfast.internal.store;

import dev.holdfast.internal.util.Json;
import java.util.Collections;
import java.util.List;

/**
 * One or more markers, as {@code markers/include/lots.lua} takes them.
 *
 * @param text each marker, followed by a space
 */
record MarkerList(String text, String lowest, String highest) {

    static MarkerList of(List<String> markers) {
        return new MarkerList(textOf(markers), Collections.min(markers), Collections.max(markers));
    }

    static String textOf(List<String> markers) {
        return String.join(" ", markers) + " ";
    }

    /** Returns all the markers in a stored lot, whether added or reserved. */
    static List<String> inLot(String stored) {
        return List.of(stored.replace("\n", "").split(" "));
    }

    String lotName(String ticket) {
        return lowest + " " + highest + " " + ticket;
    }

    Json range() {
        return new Json().put("lowest", lowest).put("highest", highest);
    }
}
