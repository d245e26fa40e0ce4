package dev.holdfast.dashboard.internal.read;

import dev.holdfast.dashboard.internal.http.Params;
import java.util.List;

/** Which part of a list one page shows: from {@code from} up to but not including {@code to}. */
public record Slice(int from, int to, int total) {
    public static final int SIZE = 50;

    /** A list that has shrunk since the link was made shows its last page. */
    static Slice in(Params params, int total) {
        int from = Math.min(params.number("from", 0).orElse(0), Math.max(total - 1, 0) / SIZE * SIZE);
        return new Slice(from, Math.min(from + SIZE, total), total);
    }

    <T> List<T> of(List<T> all) {
        return all.subList(from, to);
    }

    public boolean whole() {
        return to - from == total;
    }
}
