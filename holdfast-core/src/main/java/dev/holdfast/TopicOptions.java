package dev.holdfast;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Limits;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Immutable options of a topic.
 *
 * <p>Nothing is trimmed unless a retention rule is set, and only {@link #hardCap(long)} ever drops an entry that a
 * group has yet to finish. The rules are stored in Redis as one set, so that every process follows them: options that
 * set any rule replace all the stored ones, and options that set none leave them in force.
 */
public final class TopicOptions {

    /** How a published payload is laid out in its entry. */
    public enum Layout {
        /** One field, named {@code payload}. */
        PAYLOAD,
        /** A field for each component of the payload, whose codec must write a JSON object. Nulls are left out. */
        FIELDS
    }

    private static final TopicOptions DEFAULTS = new TopicOptions(null, Layout.PAYLOAD, null);

    private final @Nullable String key;
    private final Layout layout;
    private final @Nullable Rules rules;

    private TopicOptions(@Nullable String key, Layout layout, @Nullable Rules rules) {
        this.key = key;
        this.layout = layout;
        this.rules = rules;
    }

    /** Returns options with nothing set. */
    public static TopicOptions defaults() {
        return DEFAULTS;
    }

    /** Names the stream's key, which is used as given, outside the namespace. Later handles find it by the name. */
    public TopicOptions key(String key) {
        return new TopicOptions(Limits.redisKey(key), layout, rules);
    }

    /** Returns the stream's key, if set. */
    public Optional<String> key() {
        return Optional.ofNullable(key);
    }

    /** Sets the layout of the entries that this handle publishes. Both layouts are always readable. */
    public TopicOptions layout(Layout layout) {
        return new TopicOptions(key, requireNonNull(layout, "layout"), rules);
    }

    /** Returns the layout; {@link Layout#PAYLOAD} unless set. */
    public Layout layout() {
        return layout;
    }

    /** Trims finished entries while the stream is longer than this. */
    public TopicOptions maxLength(long entries) {
        Rules now = rules();
        return with(new Rules(Limits.positive("maxLength", entries), now.maxAge(), now.whenDone(), now.hardCap()));
    }

    /** Returns the length above which finished entries are trimmed, if set. */
    public OptionalLong maxLength() {
        return optional(rules().maxLength());
    }

    /** Trims finished entries that are older than this, going by their ids. */
    public TopicOptions maxAge(Duration age) {
        Rules now = rules();
        return with(new Rules(now.maxLength(), Limits.positive("maxAge", age), now.whenDone(), now.hardCap()));
    }

    /** Returns the age above which finished entries are trimmed, if set. */
    public Optional<Duration> maxAge() {
        return Optional.ofNullable(rules().maxAge());
    }

    /** Trims an entry once every group is done with it. A stream with no group is left alone. */
    public TopicOptions trimWhenDone() {
        Rules now = rules();
        return with(new Rules(now.maxLength(), now.maxAge(), true, now.hardCap()));
    }

    /** Returns whether entries are trimmed once every group is done with them. */
    public boolean trimsWhenDone() {
        return rules().whenDone();
    }

    /**
     * Trims the stream to this length even if that drops unfinished entries. Each group counts its losses, as {@link
     * GroupStats#dropped()} and {@link GroupStats#deleted()}.
     */
    public TopicOptions hardCap(long entries) {
        Rules now = rules();
        return with(new Rules(now.maxLength(), now.maxAge(), now.whenDone(), Limits.positive("hardCap", entries)));
    }

    /** Returns the hard cap, if set. */
    public OptionalLong hardCap() {
        return optional(rules().hardCap());
    }

    /** Removes every retention rule, the stored ones too. */
    public TopicOptions keepAll() {
        return with(Rules.NONE);
    }

    /** Returns whether these options replace the stored retention rules. */
    public boolean setsRetention() {
        return rules != null;
    }

    private Rules rules() {
        return rules == null ? Rules.NONE : rules;
    }

    private TopicOptions with(Rules rules) {
        return new TopicOptions(key, layout, rules);
    }

    private static OptionalLong optional(@Nullable Long value) {
        return value == null ? OptionalLong.empty() : OptionalLong.of(value);
    }

    private record Rules(
            @Nullable Long maxLength,
            @Nullable Duration maxAge,
            boolean whenDone,
            @Nullable Long hardCap) {
        static final Rules NONE = new Rules(null, null, false, null);
    }
}
