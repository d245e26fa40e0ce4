package dev.holdfast.admin;

import java.util.List;

/** The newest dead letters of a queue or a group, by cause. */
public final class CauseSummary {
    private final List<CauseGroup> groups;
    private final long total;

    /** Creates a summary. */
    public CauseSummary(List<CauseGroup> groups, long total) {
        this.groups = List.copyOf(groups);
        this.total = total;
    }

    /** Returns the groups, largest first. */
    public List<CauseGroup> groups() {
        return groups;
    }

    /** Returns how many dead letters are in the groups. */
    public int examined() {
        return groups.stream().mapToInt(group -> group.letters().size()).sum();
    }

    /** Returns how many dead letters there are, examined or not. */
    public long total() {
        return total;
    }

    /** Returns whether every dead letter was examined. */
    public boolean isComplete() {
        return examined() >= total;
    }

    @Override
    public String toString() {
        return groups + " among the newest " + examined() + " of " + total;
    }
}
