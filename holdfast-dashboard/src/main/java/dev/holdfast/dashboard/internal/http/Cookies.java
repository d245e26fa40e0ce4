package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The cookies of one request. They name no path, so a browser confines them to the folder that the pages are in. But it
 * shares them among all the ports of a host, and sends those of the folders above too. So each dashboard puts its
 * {@link #address()} into their names.
 */
public final class Cookies {
    private static final Pattern PORT = Pattern.compile(":\\d+$");

    private final DashboardRequest request;
    private final String prefix;

    public Cookies(DashboardRequest request, String prefix) {
        this.request = request;
        this.prefix = prefix;
    }

    /** Returns the port and the path as the browser sees them, which all the processes behind a proxy agree on. */
    String address() {
        String host = request.header("X-Forwarded-Host")
                .map(hosts -> hosts.split(",", 2)[0].strip())
                .or(() -> request.header("Host"))
                .orElse("");
        String port = PORT.matcher(host)
                .results()
                .map(found -> found.group())
                .findAny()
                .orElse("");
        return port + request.header("X-Forwarded-Prefix").orElse("") + prefix;
    }

    /** Returns the names and values. A name may come more than once. */
    Stream<Map.Entry<String, String>> all() {
        return request.header("Cookie").stream()
                .flatMap(header -> Stream.of(header.split(";", -1)))
                .map(cookie -> cookie.strip().split("=", 2))
                .filter(parts -> parts.length == 2)
                .map(parts -> Map.entry(parts[0], parts[1]));
    }

    Stream<String> read(String name) {
        return all().filter(cookie -> cookie.getKey().equals(name)).map(Map.Entry::getValue);
    }

    /** Returns the value of a {@code Set-Cookie} header. */
    String write(String name, String value) {
        boolean secure = request.isSecure()
                || request.header("X-Forwarded-Proto").filter("https"::equals).isPresent();
        return name + "=" + value + "; HttpOnly; SameSite=Lax" + (secure ? "; Secure" : "");
    }
}
