package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Optional;

/**
 * A random value that a form must send both as a cookie and as a field. The server remembers nothing, so any instance
 * behind a load balancer can take the form.
 */
public final class Csrf {
    public static final String FIELD = "holdfast_csrf";

    private static final SecureRandom RANDOM = new SecureRandom();

    private final DashboardRequest request;
    private final String value;
    private final boolean isNew;

    public Csrf(DashboardRequest request) {
        Optional<String> sent = Cookies.read(request, FIELD)
                .filter(cookie -> cookie.matches("\\p{XDigit}{32}"))
                .findFirst();
        this.request = request;
        this.value = sent.orElseGet(Csrf::random);
        this.isNew = sent.isEmpty();
    }

    public String value() {
        return value;
    }

    /** A program sends a header instead. No form can, and no script of another site is ever given leave to. */
    public void check() {
        boolean fromOurForm = !isNew && Gate.same(value, request.parameters().getOrDefault(FIELD, ""));
        if (!fromOurForm && request.header("X-Requested-With").isEmpty()) {
            throw Refusal.forbidden("The form is out of date, or cookies are off. Reload the page and try again."
                    + " A program must send an X-Requested-With header.");
        }
    }

    /** Gives the browser the cookie, if it lacks it. */
    public Response keep(Response page) {
        return isNew ? page.cookie(Cookies.write(request, FIELD, value)) : page;
    }

    private static String random() {
        byte[] bytes = new byte[16];
        RANDOM.nextBytes(bytes);
        return HexFormat.of().formatHex(bytes);
    }
}
