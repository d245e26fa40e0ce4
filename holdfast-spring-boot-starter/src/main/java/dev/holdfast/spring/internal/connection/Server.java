package dev.holdfast.spring.internal.connection;

import dev.holdfast.Holdfast;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.ssl.SslBundle;

/** Where Redis is, and the certificates for talking to it. */
record Server(String url, @Nullable SslBundle bundle) {

    void applyTo(Holdfast.Builder builder) {
        builder.url(url);
        if (bundle != null) {
            builder.tlsTrust(bundle.getManagers().getTrustManagerFactory())
                    .tlsIdentity(bundle.getManagers().getKeyManagerFactory());
        }
    }

    /** The URL may hold a password. */
    @Override
    public String toString() {
        return "Server";
    }
}
