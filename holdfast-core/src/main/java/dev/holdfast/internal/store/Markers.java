package dev.holdfast.internal.store;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.holdfast.Enqueued;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.redis.Request;
import dev.holdfast.internal.redis.RetryDeadline;
import dev.holdfast.internal.util.Durations;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import dev.holdfast.internal.util.MonotonicClock;
import dev.holdfast.internal.util.Pages;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * The markers of one partition or topic, which say what relays have added to it. See {@code markers/reserve.lua}.
 *
 * @param <I> an encoded job
 */
public final class Markers<I extends Appender.Item> {
    /** A node that is down must not hold a relay up for long, since it has items for other nodes too. */
    private static final Duration BRIEFLY = Duration.ofSeconds(2);

    private static final ScriptSpec.Folder FOLDER = new ScriptSpec.Folder("markers");
    private static final ScriptSpec RESERVE =
            FOLDER.script("reserve", ScriptSpec.Trait.NUMBERED, ScriptSpec.Trait.ADDING);
    private static final ScriptSpec RELEASE = FOLDER.script("release");

    private final Appender<I> appender;
    private final Redis redis;

    public Markers(Appender<I> appender) {
        this.appender = appender;
        this.redis = appender.scripts().redis();
    }

    /** Refuses a marker that a lot could not hold, or that Java and Lua would sort differently. */
    public static void check(String marker) {
        boolean plain = !marker.isEmpty();
        for (int i = 0; plain && i < marker.length(); i++) {
            plain = marker.charAt(i) > ' ' && marker.charAt(i) <= '~';
        }
        if (!plain) {
            throw new IllegalArgumentException(
                    "A marker must be one or more printable ASCII characters with no space, but is '" + marker + "'.");
        }
    }

    /** Returns the markers whose items have been added. Their rows will be deleted, so durability applies. */
    CompletableFuture<List<String>> reserve(String lot, MarkerList markers) {
        Json args = markers.range().put("lot", lot);
        return send(RESERVE, args, markers)
                .thenApply(reply -> reply.ok().array().rest(Reply::text));
    }

    CompletableFuture<List<Enqueued>> add(String lot, List<String> markers, List<I> items) {
        return appender.sendNow(
                items,
                new Json().put("marked", new Json().put("lot", lot).put("markers", MarkerList.textOf(markers))),
                redis.retryDeadline());
    }

    CompletableFuture<?> release(Collection<String> markers) {
        return Futures.all(Pages.split(markers, Limits.CALL_JOBS).stream()
                .map(MarkerList::of)
                .map(some -> send(RELEASE, some.range(), some).thenApply(Reply::ok)));
    }

    public void sweep(String markerPrefix, UnaryOperator<Set<String>> gone) {
        String cursor = "0";
        do {
            Reply page = Futures.await(redis.send(
                    Request.read("HSCAN", appender.scripts().key("markers"), cursor, "COUNT", "10"), briefly()));
            cursor = page.text();
            for (String lot : page.array().pairs(Reply::text).values()) {
                Set<String> standing = MarkerList.inLot(lot).stream()
                        .filter(marker -> marker.startsWith(markerPrefix))
                        .collect(Collectors.toUnmodifiableSet());
                if (!standing.isEmpty()) {
                    Futures.await(release(gone.apply(standing)));
                }
            }
        } while (!cursor.equals("0"));
    }

    private RetryDeadline briefly() {
        return RetryDeadline.until(MonotonicClock.after(Durations.min(BRIEFLY, redis.timeout())));
    }

    private CompletableFuture<Reply> send(ScriptSpec script, Json args, MarkerList markers) {
        return appender.scripts().send(script, args, List.of(markers.text().getBytes(US_ASCII)), briefly());
    }
}
