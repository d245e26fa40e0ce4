package dev.holdfast.dashboard.internal.view;

import static java.util.Objects.requireNonNullElse;

import dev.holdfast.dashboard.DashboardRequest;
import dev.holdfast.dashboard.internal.act.Result;
import dev.holdfast.dashboard.internal.http.Cookies;
import dev.holdfast.dashboard.internal.http.Csrf;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Response;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One request as the templates see it, and the ways to answer it: as a page, or under {@code api/} as JSON. */
public final class PageContext {
    private static final String API = "api/";

    /** The parameters that say what a page shows. No other is ever repeated in a link. */
    private static final List<String> CARRIED = List.of(
            "queue", "topic", "group", "id", "state", "cause", "all", "consumer", "q", "span", "cursor", "from");

    private final DashboardRequest request;
    private final String route;
    private final Params params;
    private final Cookies cookies;
    private final Csrf csrf;
    private boolean admitted;
    private boolean canWrite;
    private boolean signedIn;

    public PageContext(DashboardRequest request, Cookies cookies, String route) {
        this.request = request;
        this.route = route;
        this.params = new Params(request.parameters());
        this.cookies = cookies;
        this.csrf = new Csrf(request, cookies);
    }

    public void admit(boolean canWrite, boolean signedIn) {
        this.admitted = true;
        this.canWrite = canWrite;
        this.signedIn = signedIn;
    }

    public DashboardRequest request() {
        return request;
    }

    public Params params() {
        return params;
    }

    public Cookies cookies() {
        return cookies;
    }

    public Csrf csrf() {
        return csrf;
    }

    /** Returns the path after the prefix. */
    public String route() {
        return route;
    }

    /** Returns the route, less {@code api/}. */
    public String page() {
        return route.startsWith(API) ? route.substring(API.length()) : route;
    }

    public boolean isPost() {
        return request.method().equals("POST");
    }

    /** A path that is deeper than the pages could not reach their style sheet, so it gets no page either. */
    public boolean isForPeople() {
        return route.matches("[a-z-]*") && !route.equals("metrics") && !route.equals("health");
    }

    public boolean isAdmitted() {
        return admitted;
    }

    public boolean canWrite() {
        return canWrite;
    }

    public boolean isSignedIn() {
        return signedIn;
    }

    /** Returns the link to this page, given names and values to change in turn. An empty value removes one. */
    public String url(String... changes) {
        Map<String, String> query = carried();
        for (int i = 0; i < changes.length; i += 2) {
            query.put(changes[i], changes[i + 1]);
        }
        return Url.of(route, query);
    }

    /** Returns what a search form must repeat to stay on this page, from its start. */
    public Map<String, String> searchFields() {
        Map<String, String> fields = carried();
        List.of("q", "cursor", "from").forEach(fields::remove);
        return fields;
    }

    /** Returns the hidden fields of a form that posts. */
    public Map<String, String> postFields() {
        Map<String, String> fields = new TreeMap<>(request.formFields());
        fields.put(csrf.name(), csrf.value());
        return fields;
    }

    public Optional<Result> result() {
        return Result.in(params);
    }

    public Response show(String template, Object page) {
        return isForPeople() ? render(200, template, Map.of("page", page)) : Json.response(200, page);
    }

    public Response error(int status, @Nullable String message) {
        String text = requireNonNullElse(message, "");
        return isForPeople()
                ? render(status, "error", Map.of("status", status, "message", text))
                : Json.response(status, Map.of("error", text));
    }

    public Response signInPage(String next, boolean refused) {
        return render(401, "signIn", Map.of("next", next, "refused", refused));
    }

    private Map<String, String> carried() {
        Map<String, String> query = new LinkedHashMap<>();
        CARRIED.forEach(name -> params.text(name).ifPresent(value -> query.put(name, value)));
        return query;
    }

    private Response render(int status, String template, Map<String, Object> model) {
        Map<String, Object> all = new TreeMap<>(model);
        all.put("context", this);
        return csrf.keep(Response.of(status, "text/html; charset=utf-8", Html.render(template, all)));
    }
}
