package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The cookies of one request. They name no path, so a browser confines them to the folder that the pages are in. But it
 * shares them among all the ports of a host, and sends those of the folders above too. So each dashboard puts its
 * {@link #address()} into their names.
 */
public record Cookies(DashboardRequest request, String prefix) {
    private static final Pattern PORT = Pattern.compile(":\\d+$");

    /** Returns the port and the path as the browser sees them, which all the processes behind a proxy agree on. */
    String address() {
        String host = request.header("X-Forwarded-Host")
                .map(hosts -> hosts.split(",", 2)[0].strip())
                .or(() -> request.header("Host"))
                .orElse("");
        String port = PORT.matcher(host).results().map(MatchResult::group).collect(Collectors.joining());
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
