package dev.holdfast.dashboard.internal.http;

import dev.holdfast.dashboard.DashboardRequest;
import java.util.stream.Stream;

/** Reads and writes cookies. They name no path, so a browser confines them to the folder that the pages are in. */
final class Cookies {
    private Cookies() {}

    /** Returns every value of a name, since another dashboard higher up the same host may have set one too. */
    static Stream<String> read(DashboardRequest request, String name) {
        return request.header("Cookie").stream()
                .flatMap(header -> Stream.of(header.split(";", -1)))
                .map(String::strip)
                .filter(cookie -> cookie.startsWith(name + "="))
                .map(cookie -> cookie.substring(name.length() + 1));
    }

    static String write(DashboardRequest request, String name, String value) {
        boolean secure = request.isSecure()
                || request.header("X-Forwarded-Proto").filter("https"::equals).isPresent();
        return name + "=" + value + "; HttpOnly; SameSite=Lax" + (secure ? "; Secure" : "");
    }
}
