package dev.holdfast.dashboard;

import static java.util.Objects.requireNonNull;

import java.security.Principal;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An HTTP request, in terms that any server can supply. It is immutable. */
public final class DashboardRequest {
    private final String method;
    private final String path;
    private final Map<String, String> headers;
    private final Map<String, String> parameters;
    private final Map<String, String> formFields;
    private final @Nullable Principal principal;
    private final boolean secure;

    private DashboardRequest(Builder builder) {
        this.method = builder.method;
        this.path = builder.path;
        this.headers = Map.copyOf(builder.headers);
        this.parameters = Map.copyOf(builder.parameters);
        this.formFields = Map.copyOf(builder.formFields);
        this.principal = builder.principal;
        this.secure = builder.secure;
    }

    /**
     * Returns a builder.
     *
     * @param path from the {@linkplain Dashboard.Builder#pathPrefix prefix} on, without the query. For a servlet, that
     *     is the request URI less the context path.
     */
    public static Builder builder(String method, String path) {
        return new Builder(method, path);
    }

    /** Returns the method, such as {@code GET}. */
    public String method() {
        return method;
    }

    /** Returns the path. */
    public String path() {
        return path;
    }

    /** Returns a header, whatever the case of its name. */
    public Optional<String> header(String name) {
        return Optional.ofNullable(headers.get(name.toLowerCase(Locale.ROOT)));
    }

    /** Returns the parameters of the query and of the form. */
    public Map<String, String> parameters() {
        return parameters;
    }

    /** Returns the hidden fields that the surrounding application wants in every form. */
    public Map<String, String> formFields() {
        return formFields;
    }

    /** Returns whom the surrounding application has authenticated. */
    public Optional<Principal> principal() {
        return Optional.ofNullable(principal);
    }

    /** Returns whether the request came over TLS. */
    public boolean isSecure() {
        return secure;
    }

    @Override
    public String toString() {
        return method + " " + path;
    }

    /** Gathers the parts of a request. */
    public static final class Builder {
        private final String method;
        private final String path;
        private final Map<String, String> headers = new HashMap<>();
        private final Map<String, String> parameters = new HashMap<>();
        private final Map<String, String> formFields = new HashMap<>();
        private @Nullable Principal principal;
        private boolean secure;

        private Builder(String method, String path) {
            this.method = requireNonNull(method, "method");
            this.path = requireNonNull(path, "path");
        }

        /** Adds a header. Pass them all; under HTTP/2, give the authority as {@code Host}. Repeats are joined. */
        public Builder header(String name, String value) {
            String key = name.toLowerCase(Locale.ROOT);
            String between = key.equals("cookie") ? "; " : ", ";
            headers.merge(key, value, (first, second) -> first + between + second);
            return this;
        }

        /** Adds a decoded parameter of the query or of a form. Of several with one name, the first counts. */
        public Builder parameter(String name, String value) {
            parameters.putIfAbsent(requireNonNull(name, "name"), requireNonNull(value, "value"));
            return this;
        }

        /** Puts a hidden field in each form of the response that posts, such as the application's own CSRF token. */
        public Builder formField(String name, String value) {
            formFields.put(requireNonNull(name, "name"), requireNonNull(value, "value"));
            return this;
        }

        /** Says whom the application has authenticated, for the {@link Authenticator} and the log of changes. */
        public Builder principal(Principal principal) {
            this.principal = requireNonNull(principal, "principal");
            return this;
        }

        /** Says that the request came over TLS, so that cookies are marked for TLS only. */
        public Builder secure(boolean secure) {
            this.secure = secure;
            return this;
        }

        /** Returns the request. */
        public DashboardRequest build() {
            return new DashboardRequest(this);
        }
    }
}
