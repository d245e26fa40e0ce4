package dev.holdfast.internal.redis;

import io.lettuce.core.SslOptions;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Whom connections trust, and what they show. */
public record TlsMaterial(
        @Nullable TrustManagerFactory trust, @Nullable KeyManagerFactory identity) {
    public static final TlsMaterial NONE = new TlsMaterial(null, null);

    /** Whoever sets these expects TLS, so connecting in the clear would be a silent leak. */
    public void checkUsedBy(Endpoint endpoint) {
        if (!equals(NONE) && !endpoint.usesTls()) {
            throw new IllegalStateException(
                    "tlsTrust or tlsIdentity is set, but the URL does not ask for TLS. Start it with rediss.");
        }
    }

    SslOptions options() {
        SslOptions.Builder options = SslOptions.builder();
        if (trust != null) {
            options.trustManager(trust);
        }
        if (identity != null) {
            options.keyManager(identity);
        }
        return options.build();
    }
}
