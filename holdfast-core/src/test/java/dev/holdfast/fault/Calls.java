package dev.holdfast.fault;

import dev.holdfast.testsupport.Request;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Tells a client's calls apart on the wire, for queues and groups alike. */
final class Calls {
    private static final Pattern WANTS_JOBS = Pattern.compile("\"want\":[1-9]");

    private Calls() {}

    static boolean isClaim(Request request) {
        return isExchange(request) && request.arguments().stream().anyMatch(WANTS_JOBS.asPredicate());
    }

    static boolean isRenewal(Request request) {
        return request.isScript() && request.contains("\"lease\":") && !isExchange(request);
    }

    static Predicate<Request> settling(String id) {
        return request -> isExchange(request) && request.contains(id);
    }

    static Predicate<Request> carrying(String text) {
        return request -> request.isScript() && request.contains(text);
    }

    private static boolean isExchange(Request request) {
        return request.isScript() && request.contains("\"want\":") && request.contains("\"caller\":");
    }
}
