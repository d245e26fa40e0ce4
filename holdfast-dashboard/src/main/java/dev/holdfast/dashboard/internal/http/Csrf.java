package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;

/**
 * A random value that a form must send both as a cookie and as a field of the same name. The server remembers nothing,
 * so any instance behind a load balancer can take the form.
 */
public final class Csrf {
    private static final String NAME = "holdfast_csrf_";

    private final Cookies cookies;
    private final String name;
    private final String value;
    private final boolean isNew;

    public Csrf(Cookies cookies) {

        this.cookies = cookies;
        this.name = NAME + HexFormat.of().toHexDigits(cookies.address().hashCode());
        Optional<String> sent = cookies.read(name)
                .filter(cookie -> cookie.matches(Secrets.RANDOM_FORM))
                .findFirst();
        this.value = sent.orElseGet(Secrets::random);
        this.isNew = sent.isEmpty();
    }

    /** Returns the hidden field of a form. */
    public Map<String, String> field() {
        return Map.of(name, value);
    }

    /** A program sends a header instead. No form can, and no script of another site is ever given leave to. */
    public void check() {
        DashboardRequest request = cookies.request();
        // The instance that made the form may have been told of another address, and so have chosen another name.
        boolean fromOurForm = cookies.all()
                .filter(cookie ->
                        cookie.getKey().startsWith(NAME) && cookie.getValue().matches(Secrets.RANDOM_FORM))
                .anyMatch(cookie ->
                        Secrets.same(request.parameters().getOrDefault(cookie.getKey(), ""), cookie.getValue()));
        if (!fromOurForm && request.header("X-Requested-With").isEmpty()) {
            throw Refusal.forbidden("The form is out of date, or cookies are off. Reload the page and try again."
                    + " A program must send an X-Requested-With header.");
        }
    }

    /** Gives the browser the cookie, if it lacks it. */
    public Response keep(Response page) {
        return isNew ? page.cookie(cookies.write(name, value)) : page;
    }
}
