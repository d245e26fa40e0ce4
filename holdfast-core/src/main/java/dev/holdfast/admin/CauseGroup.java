package dev.holdfast.admin;

import java.util.List;

/** Dead letters that have the same {@linkplain DeadLetter#cause() cause}. */
public final class CauseGroup {
    private final List<DeadLetter> letters;

    /**
     * Creates a group.
     *
     * @param letters at least one, newest first
     */
    public CauseGroup(List<DeadLetter> letters) {
        if (letters.isEmpty()) {
            throw new IllegalArgumentException("A group needs at least one dead letter.");
        }
        this.letters = List.copyOf(letters);
    }

    /** Returns the cause that they share. */
    public String cause() {
        return letters.get(0).cause();
    }

    /** Returns those that were examined, newest first. Unless the summary is complete, older ones may exist. */
    public List<DeadLetter> letters() {
        return letters;
    }

    @Override
    public String toString() {
        return letters.size() + " of " + cause();
    }
}
