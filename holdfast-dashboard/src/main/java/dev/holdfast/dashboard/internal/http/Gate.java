package dev.holdfast.dashboard.internal.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.dashboard.Access;
import dev.holdfast.dashboard.Authenticator;
import dev.holdfast.dashboard.DashboardRequest;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Decides what a request may do. A session is its own end, signed with the token, so none is stored. */
public final class Gate {
    private static final String SESSION = "holdfast_session";
    private static final Duration SESSION_LASTS = Duration.ofHours(12);
    private static final String SIGNATURE = "HmacSHA256";
    private static final String BEARER = "Bearer ";

    private final @Nullable String token;
    private final @Nullable Authenticator authenticator;
    private final boolean readOnly;

    public Gate(@Nullable String token, @Nullable Authenticator authenticator, boolean readOnly) {
        this.token = token;
        this.authenticator = authenticator;
        this.readOnly = readOnly;
    }

    public boolean hasToken() {
        return token != null;
    }

    public Access accessOf(DashboardRequest request) {
        Access access;
        if (hasSession(request) || bearsToken(request)) {
            access = Access.WRITE;
        } else if (authenticator != null) {
            access = requireNonNull(authenticator.authenticate(request), "the authenticator's answer");
        } else {
            access = hasToken() ? Access.NONE : Access.WRITE;
        }
        return readOnly && access == Access.WRITE ? Access.READ : access;
    }

    public boolean hasSession(DashboardRequest request) {
        return hasToken()
                && Cookies.read(request, SESSION)
                        .filter(cookie -> cookie.matches("\\d{1,12}\\..*"))
                        .anyMatch(cookie -> {
                            long end = Long.parseLong(cookie.substring(0, cookie.indexOf('.')));
                            return end > Instant.now().getEpochSecond() && same(cookie, session(end));
                        });
    }

    /** Returns the cookie of a new session, if this is the token. */
    public Optional<String> signIn(DashboardRequest request, String offered) {
        if (token == null || !same(offered, token)) {
            return Optional.empty();
        }
        long end = Instant.now().plus(SESSION_LASTS).getEpochSecond();
        return Optional.of(Cookies.write(request, SESSION, session(end)));
    }

    /** Returns a cookie that replaces the session's. */
    public String signOut(DashboardRequest request) {
        return Cookies.write(request, SESSION, "") + "; Max-Age=0";
    }

    /** Takes a time that depends on the length of {@code offered} alone. */
    static boolean same(String offered, String secret) {
        return MessageDigest.isEqual(offered.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private boolean bearsToken(DashboardRequest request) {
        String header = request.header("Authorization").orElse("");
        return token != null
                && header.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && same(header.substring(BEARER.length()), token);
    }

    private String session(long end) {
        try {
            Mac mac = Mac.getInstance(SIGNATURE);
            mac.init(new SecretKeySpec(requireNonNull(token).getBytes(UTF_8), SIGNATURE));
            return end + "." + HexFormat.of().formatHex(mac.doFinal((SESSION + end).getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java platform has " + SIGNATURE + ".", e);
        }
    }
}
