package dev.holdfast.dashboard.internal.read;

import dev.holdfast.admin.DeadLetter;
import dev.holdfast.dashboard.internal.http.Params;
import org.jspecify.annotations.Nullable;

/**
 * Which dead letters a request means. The page and its actions share this, so that an action takes what was listed.
 *
 * @param causeKey null for every cause
 * @param search empty for none
 */
public record DeadFilter(@Nullable String causeKey, String search, Redacted redacted) {

    public static DeadFilter in(Params params, Redacted redacted) {
        return new DeadFilter(params.text("cause").orElse(null), params.search(), redacted);
    }

    public boolean passesAll() {
        return causeKey == null && search.isEmpty();
    }

    public boolean passes(DeadLetter letter) {
        return (causeKey == null || passesCause(redacted.cause(letter)))
                && (search.isEmpty()
                        || JobRow.matching(search, letter, redacted).isPresent());
    }

    boolean passesCause(String cause) {
        return causeKey == null || causeKey.equals(Cause.keyOf(cause));
    }
}
