package dev.holdfast.spring.internal.connection;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The parts that Boot takes from {@code spring.data.redis.url}. {@link java.net.URI} is not used, since its errors quote
 * the password, and it takes no underscore in a host.
 *
 * @param server the host, and the port if one is given
 */
record DataRedisUrl(
        boolean tls, @Nullable String user, @Nullable String password, String server, int database) {
    private static final Pattern URL = Pattern.compile(
            "redis(?<tls>s)?://(?:(?<login>[^/?#\\s]*)@)?(?<server>[^/?#@]+)(?:/(?<database>\\d{1,9})?)?(?:[?#][^@]*)?");

    static DataRedisUrl parse(String url) {
        Matcher parts = URL.matcher(url);
        if (!parts.matches()) {
            throw malformed();
        }
        // With no colon, it is all password.
        String login = decode(Objects.requireNonNullElse(parts.group("login"), ""));
        int colon = login.indexOf(':');
        return new DataRedisUrl(
                parts.group("tls") != null,
                colon < 0 ? null : login.substring(0, colon),
                login.substring(colon + 1),
                parts.group("server"),
                Integer.parseInt(Objects.requireNonNullElse(parts.group("database"), "0")));
    }

    private static String decode(String text) {
        try {
            return StringUtils.uriDecode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            // Its message quotes the password, so it is not kept as the cause.
            throw malformed();
        }
    }

    private static IllegalStateException malformed() {
        return new IllegalStateException("spring.data.redis.url must look like"
                + " redis://[[user]:password@]host[:port][/database], with rediss for TLS and special characters in"
                + " the password percent-encoded. Name sentinels in spring.data.redis.sentinel, or in holdfast.url.");
    }

    /** It holds a password. */
    @Override
    public String toString() {
        return "spring.data.redis.url";
    }
}
