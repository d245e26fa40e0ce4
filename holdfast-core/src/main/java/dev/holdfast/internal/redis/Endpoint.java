package dev.holdfast.internal.redis;

import static java.util.Objects.requireNonNull;

import io.lettuce.core.RedisURI;
import java.time.Duration;
import java.util.regex.Pattern;

/** A server's address and credentials. Its text never holds the password. */
public final class Endpoint {
    private static final Duration HANDSHAKE = Duration.ofSeconds(2);
    private static final Pattern SHAPE =
            Pattern.compile("rediss?://([^/?#]*@)?([\\w.-]+|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?(/\\d{0,9})?(\\?[^@]*)?");

    private final RedisURI uri;

    private Endpoint(RedisURI uri) {
        this.uri = uri;
    }

    public static Endpoint parse(String url) {
        // Checked here because a looser parser would take part of a badly escaped password for the host, and print it.
        if (!SHAPE.matcher(requireNonNull(url, "url")).matches()) {
            throw malformed();
        }
        RedisURI uri;
        try {
            uri = RedisURI.create(url);
        } catch (IllegalArgumentException e) {
            // Its message repeats the URL, so it is not kept as the cause.
            throw malformed();
        }
        uri.setTimeout(HANDSHAKE);
        // Otherwise each connection starts with CLIENT SETINFO, which managed servers often forbid.
        uri.setLibraryName("");
        uri.setLibraryVersion("");
        return new Endpoint(uri);
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("The Redis URL must look like redis://[[user]:password@]host[:port]"
                + "[/database], or rediss:// for TLS, with special characters in the password percent-encoded.");
    }

    RedisURI uri() {
        return uri;
    }

    @Override
    public String toString() {
        return uri.getHost() + ":" + uri.getPort();
    }
}
