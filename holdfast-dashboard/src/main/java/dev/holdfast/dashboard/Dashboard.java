package dev.holdfast.dashboard;

import dev.holdfast.Holdfast;
import dev.holdfast.dashboard.internal.DashboardBuilder;
import java.net.InetSocketAddress;

/**
 * The web pages of one Holdfast namespace, with their JSON routes, {@code /metrics} and {@code /health}.
 *
 * <p>{@link Builder#start(int)} serves it on a port of its own. To mount it in an application's server instead, call
 * {@link Builder#build()} and pass each request to {@link #handle}. It is safe for concurrent use.
 */
public interface Dashboard extends AutoCloseable {

    /** Returns a builder. The dashboard never closes {@code holdfast}. */
    static Builder builder(Holdfast holdfast) {
        return new DashboardBuilder(holdfast);
    }

    /**
     * Answers a request. A failure becomes an error response and is not thrown. While Redis does not answer, this waits
     * for the connection's {@linkplain Holdfast.Builder#timeout timeout}, so keep it off an event loop.
     */
    DashboardResponse handle(DashboardRequest request);

    /** Stops the retries and purges that are under way, and waits for their current batch. */
    @Override
    void close();

    /** The settings of a dashboard. Each setter refuses a bad value with an {@link IllegalArgumentException}. */
    interface Builder {

        /**
         * Serves everything under a path such as {@code /ops/jobs}. Links are relative, so a proxy that strips its own
         * prefix needs no setting.
         */
        Builder pathPrefix(String prefix);

        /** Refuses every change, whoever asks, and shows no button for one. */
        Builder readOnly(boolean readOnly);

        /**
         * Demands a secret. A person types it into a sign-in page, and a program sends it as a bearer token. Sign-outs
         * are recorded in Redis, even if the dashboard is read-only.
         *
         * @param token at least 16 printable ASCII characters, with no spaces
         */
        Builder token(String token);

        /** Decides who may look and who may act. If there is a token too, whoever has that is not asked about. */
        Builder authenticator(Authenticator authenticator);

        /**
         * Accepts a host name in the {@code Host} and {@code Origin} headers. By default only {@code localhost} and
         * numeric addresses are accepted as the host, which defeats DNS rebinding.
         *
         * @param host a name with no scheme or port
         */
        Builder allowHost(String host);

        /** Accepts any {@code Host}, as suits a dashboard behind an application's own login. */
        Builder allowAnyHost();

        /** Sets what hides secrets in payloads and in all that can quote them, before they are shown or searched. */
        Builder redactor(Redactor redactor);

        /**
         * Returns a dashboard for another server to mount.
         *
         * @throws IllegalStateException without a token or an authenticator, since who can reach it is not known here.
         *     If the application has already checked each request, say so with {@code request -> Access.WRITE}.
         */
        Dashboard build();

        /**
         * Serves the dashboard on the loopback address.
         *
         * @param port 0 for any that is free
         * @throws java.io.UncheckedIOException if the port cannot be had
         */
        DashboardServer start(int port);

        /**
         * Serves the dashboard on an address, in HTTP with no TLS.
         *
         * @throws IllegalStateException for any but a loopback address, unless a token or an authenticator is set
         * @throws java.io.UncheckedIOException if the address cannot be had
         */
        DashboardServer start(InetSocketAddress address);
    }
}
