package dev.holdfast.dashboard;

/** Decides what a request may do, by its headers or by its {@linkplain DashboardRequest#principal() principal}. */
@FunctionalInterface
public interface Authenticator {

    /** Is called for every request but those for {@code /health} and static files. If it throws, the request fails. */
    Access authenticate(DashboardRequest request);
}
