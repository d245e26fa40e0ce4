package dev.holdfast.internal.redis;

import io.lettuce.core.RedisCommandExecutionException;
import java.security.cert.CertificateException;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What went wrong with one try of a request.
 *
 * @param code the first word of Redis' error reply, or "" if there was no reply
 */
record Fault(String code, String detail, Throwable cause) {
    private static final Set<String> NOT_READY =
            Set.of("LOADING", "BUSY", "TRYAGAIN", "CLUSTERDOWN", "MASTERDOWN", "READONLY", "NOREPLICAS", "MISCONF");

    static Fault of(Throwable failure) {
        Throwable root = failure;
        while (!(root instanceof RedisCommandExecutionException || root instanceof CertificateException)
                && root.getCause() != null) {
            root = root.getCause();
        }
        String detail = Objects.toString(root.getMessage(), root.getClass().getSimpleName());
        String code = root instanceof RedisCommandExecutionException ? detail.split(" ", 2)[0] : "";
        return new Fault(code, detail, root);
    }

    /** Returns whether Redis refused the request, which then had no effect. */
    boolean isReply() {
        return !code.isEmpty();
    }

    /** Returns whether the same request may well work in a moment. */
    boolean isPassing() {
        return isReply() ? NOT_READY.contains(code) || detail.contains("max number of clients") : !isUntrusted();
    }

    /** After a failover, the same address may lead to the new primary. */
    boolean needsNewConnection() {
        return !isReply() || code.equals("READONLY");
    }

    private boolean isUntrusted() {
        return cause instanceof CertificateException;
    }

    String describe(Endpoint server) {
        String problem = switch (code) {
            case "" ->
                isUntrusted()
                        ? "has a TLS certificate that is not trusted (%s). Add its issuer to the trust store."
                        : "cannot be reached (%s). Check that it is running and that the URL is right.";
            case "WRONGPASS" -> "refused the user name or password (%s). Check them in the URL.";
            case "NOAUTH" -> "needs a password (%s). Give it in the URL, as redis://:password@host.";
            case "NOPERM" -> "does not allow this user a command or a key (%s). Widen the user's ACL.";
            case "OOM" -> "is full (%s). Let workers drain it, or raise maxmemory.";
            default -> isPassing() ? "is not ready (%s)." : "answered with an error (%s).";
        };
        // A server that does not know AUTH repeats its arguments.
        String safe = detail.replaceFirst("(?s), with args beginning with.*", "");
        return "Redis at " + server + " " + problem.formatted(safe.replaceFirst("\\.$", ""));
    }

    /** Returns the cause, unless its message may hold a password. */
    @Nullable
    Throwable safeCause() {
        return detail.contains("with args beginning with") ? null : cause;
    }
}
