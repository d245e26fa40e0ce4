package dev.holdfast.internal.util;

import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Says why a payload or a result cannot be written or read, without quoting it. The messages of parsers and
 * constructors do quote it, so this never has one of their exceptions as its cause.
 */
public final class PayloadException extends IOException {
    private static final long serialVersionUID = 1L;

    public PayloadException(String message) {
        super(message);
    }

    /** Stands in for what an application's code threw. It keeps the class and the stack of the innermost cause. */
    public static PayloadException thrownBy(String culprit, Throwable thrown) {
        Throwable innermost = thrown;
        StackTraceElement[] stack = {};
        try {
            List<Throwable> chain = chain(thrown);
            innermost = chain.get(chain.size() - 1);
            stack = innermost.getStackTrace().clone();
        } catch (RuntimeException unreadable) {
            // An exception is the application's code too. Its class is then all that can be told.
        }
        PayloadException standIn = new PayloadException("%s threw %s, whose message is left out as it may quote data."
                .formatted(culprit, innermost.getClass().getName()));
        standIn.setStackTrace(stack);
        return standIn;
    }

    /** Returns an exception and its causes, outermost first. */
    public static List<Throwable> chain(Throwable thrown) {
        Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        return Stream.iterate(thrown, cause -> cause != null && seen.add(cause), Throwable::getCause)
                .toList();
    }
}
