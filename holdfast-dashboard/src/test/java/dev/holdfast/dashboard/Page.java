package dev.holdfast.dashboard;

import java.net.http.HttpResponse;
import java.util.List;
import java.util.regex.Pattern;

/** The HTML of a response, read as far as a test needs to follow its links and post its forms. */
record Page(String html) {
    private static final Pattern LINK = Pattern.compile("(?:href|action|data-refresh)=\"([^\"#]+)\"");

    static Page of(HttpResponse<String> response) {
        return new Page(response.body());
    }

    /** Returns where its links and forms lead. */
    List<String> links() {
        return LINK.matcher(html).results().map(link -> unescape(link.group(1))).toList();
    }

    /** Returns where the button or link with this text leads. */
    String link(String text) {
        return first("href=\"([^\"]+)\"[^>]*>" + Pattern.quote(text) + "</a>");
    }

    /** Returns where the answer to its question is posted. */
    String questionTarget() {
        return first("id=\"question\"[^>]* action=\"([^\"]+)\"");
    }

    /** Returns the CSRF field of its forms, as they would post it. */
    String csrfField() {
        return first("name=\"(holdfast_csrf\\w+\" value=\"\\w+)\"").replace("\" value=\"", "=");
    }

    private String first(String pattern) {
        return Pattern.compile(pattern)
                .matcher(html)
                .results()
                .map(found -> unescape(found.group(1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Nothing matches " + pattern + " in " + html));
    }

    private static String unescape(String attribute) {
        return attribute.replace("&amp;", "&");
    }
}
