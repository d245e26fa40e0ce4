package dev.holdfast.internal.codec;

import dev.holdfast.internal.codec.PayloadClass.PlainRecord;
import java.lang.reflect.Method;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers what the values of one codec that came back equal were like, so that others like them need no round trip.
 *
 * <p>Take {@code record Email(String to, List<Integer> ids)}. Once one with a text and several numbers has come back,
 * so will any other: Jackson treats one text like the next. It may treat null, an empty text, zero or a list of one in
 * another way, depending on the mapper. So each place in the value keeps the classes that it has held, and for each the
 * <i>cases</i> that have passed there. A value is covered if every part of it is of a case that has passed in its place.
 *
 * <p>A record's constructor and accessors are the application's code, which may treat any value in a way of its own.
 * So a record is also rebuilt from its accessors, and must equal the copy. That allocates one object and reads no JSON.
 * Whatever is not listed here, such as a bean with setters, is never covered, and makes the round trip each time.
 */
final class ProvenShapes {
    private static final int NEVER = -1;

    /** Recursive types and untyped maps have places without end. */
    private static final int MOST_SHAPES = 1_000;

    private static final long SECONDS_TO_YEAR_9000 = 221_845_392_000L;

    private static final Map<Class<?>, ToIntFunction<Object>> SCALARS = Map.ofEntries(
            cases(String.class, ProvenShapes::caseOfText),
            cases(Boolean.class, flag -> flag ? 1 : 0),
            cases(Byte.class, number -> number == 0 ? 0 : 1),
            cases(Short.class, number -> number == 0 ? 0 : 1),
            cases(Integer.class, number -> number == 0 ? 0 : 1),
            cases(Long.class, number -> number == 0 ? 0 : 1),
            cases(Float.class, number -> caseOfFraction(number)),
            cases(Double.class, ProvenShapes::caseOfFraction),
            cases(BigDecimal.class, number -> number.scale() < 0 ? NEVER : Math.abs(number.signum())),
            cases(byte[].class, bytes -> Math.min(bytes.length, 1)),
            cases(UUID.class, id -> 0),
            cases(Instant.class, ProvenShapes::caseOfInstant),
            cases(LocalDate.class, day -> isOrdinary(day) ? 0 : NEVER),
            cases(LocalTime.class, ProvenShapes::caseOfNanos),
            cases(LocalDateTime.class, time -> isOrdinary(time.toLocalDate()) ? caseOfNanos(time) : NEVER));

    /** Two keys of one of these classes that differ have texts that differ, so none can replace another. */
    private static final Set<Class<?>> KEYS = Set.of(String.class, Integer.class, Long.class, UUID.class);

    private final JsonCodecs codecs;
    private final Place root = new Place();
    private final AtomicInteger shapes = new AtomicInteger();

    ProvenShapes(JsonCodecs codecs) {
        this.codecs = codecs;
    }

    /** Returns whether a value is sure to come back equal. If not, it still may. */
    boolean covers(Object value) {
        return root.visit(value, false);
    }

    /** Notes a value that has come back equal. */
    void add(Object value) {
        root.visit(value, true);
    }

    /** The root, a component of a record, or the elements, keys or values of a container. */
    private final class Place {
        private final Map<Class<?>, Shape> byClass = new ConcurrentHashMap<>();
        private volatile @Nullable Shape first;
        private volatile boolean heldNull;

        boolean visit(@Nullable Object value, boolean adding) {
            if (value == null) {
                if (adding) {
                    heldNull = true;
                }
                return heldNull;
            }
            Shape shape = first;
            if (shape == null || shape.type != value.getClass()) {
                shape = byClass.get(value.getClass());
            }
            if (shape == null && adding && shapes.get() < MOST_SHAPES) {
                shapes.incrementAndGet();
                shape = byClass.computeIfAbsent(value.getClass(), ProvenShapes.this::shapeOf);
                if (first == null) {
                    first = shape;
                }
            }
            return shape != null && shape.visit(value, adding);
        }
    }

    private interface Parts {
        boolean visit(Object value, boolean adding);
    }

    /** The values of one class in one place. */
    private static final class Shape {
        private final Class<?> type;
        private final ToIntFunction<Object> caseOf;
        private final @Nullable Parts parts;

        /** It is replaced and never changed. A case that is lost in a race only costs one more round trip. */
        private volatile BitSet passed = new BitSet();

        Shape(Class<?> type, ToIntFunction<Object> caseOf, @Nullable Parts parts) {
            this.type = type;
            this.caseOf = caseOf;
            this.parts = parts;
        }

        boolean visit(Object value, boolean adding) {
            int which = caseOf.applyAsInt(value);
            if (which == NEVER) {
                return false;
            }
            if (!passed.get(which)) {
                if (!adding) {
                    return false;
                }
                BitSet more = (BitSet) passed.clone();
                more.set(which);
                passed = more;
            }
            return parts == null || parts.visit(value, adding);
        }
    }

    private Shape shapeOf(Class<?> type) {
        ToIntFunction<Object> scalar = SCALARS.get(type);
        if (scalar != null) {
            return new Shape(type, scalar, null);
        }
        if (Enum.class.isAssignableFrom(type)) {
            return new Shape(type, constant -> ordinal((Enum<?>) constant), null);
        }
        PlainRecord plain = type.isRecord() ? codecs.describe(type).plainRecord() : null;
        if (plain != null) {
            List<Place> places =
                    Stream.generate(Place::new).limit(plain.accessors().size()).toList();
            return new Shape(type, record -> 0, (record, adding) -> visitRecord(plain, places, record, adding));
        }
        return Types.isJdk(type) ? shapeOfContainer(type) : new Shape(type, value -> NEVER, null);
    }

    private Shape shapeOfContainer(Class<?> type) {
        Place keys = new Place();
        Place values = new Place();
        if (type == Optional.class) {
            return new Shape(
                    type, any -> 0, (optional, adding) -> values.visit(((Optional<?>) optional).orElse(null), adding));
        }
        if (List.class.isAssignableFrom(type)) {
            return new Shape(
                    type, ProvenShapes::caseOfSize, (list, adding) -> visitAll(values, (List<?>) list, adding));
        }
        if (Set.class.isAssignableFrom(type) && !SortedSet.class.isAssignableFrom(type)) {
            return new Shape(type, ProvenShapes::caseOfSize, (set, adding) -> visitKeys(keys, (Set<?>) set, adding));
        }
        if (Map.class.isAssignableFrom(type)
                && !SortedMap.class.isAssignableFrom(type)
                && type != IdentityHashMap.class) {
            return new Shape(
                    type,
                    map -> Math.min(((Map<?, ?>) map).size(), 1),
                    (map, adding) -> visitKeys(keys, ((Map<?, ?>) map).keySet(), adding)
                            && visitAll(values, ((Map<?, ?>) map).values(), adding));
        }
        return new Shape(type, value -> NEVER, null);
    }

    private static boolean visitRecord(PlainRecord plain, List<Place> places, Object record, boolean adding) {
        List<Method> accessors = plain.accessors();
        Object[] components = new Object[accessors.size()];
        try {
            for (int i = 0; i < components.length; i++) {
                components[i] = accessors.get(i).invoke(record);
                if (!places.get(i).visit(components[i], adding)) {
                    return false;
                }
            }
            return adding || plain.constructor().newInstance(components).equals(record);
        } catch (ReflectiveOperationException leftToTheRoundTrip) {
            return false;
        }
    }

    private static boolean visitAll(Place place, Collection<?> elements, boolean adding) {
        for (Object element : elements) {
            if (!place.visit(element, adding)) {
                return false;
            }
        }
        return true;
    }

    private static boolean visitKeys(Place place, Set<?> keys, boolean adding) {
        Class<?> common = null;
        for (Object key : keys) {
            if (key == null || (common != null && key.getClass() != common) || !place.visit(key, adding)) {
                return false;
            }
            common = key.getClass();
        }
        return common == null || common.isEnum() || KEYS.contains(common);
    }

    private static <T> Map.Entry<Class<?>, ToIntFunction<Object>> cases(Class<T> type, ToIntFunction<T> caseOf) {
        return Map.entry(type, value -> caseOf.applyAsInt(type.cast(value)));
    }

    @SuppressWarnings("EnumOrdinal") // It is never stored.
    private static int ordinal(Enum<?> constant) {
        return constant.ordinal();
    }

    private static int caseOfSize(Object collection) {
        return Math.min(((Collection<?>) collection).size(), 2);
    }

    private static int caseOfText(String text) {
        int which = Math.min(text.length(), 1);
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (Character.isBmpCodePoint(text.codePointAt(i++))) {
                    return NEVER;
                }
                which = 2;
            }
        }
        return which;
    }

    private static int caseOfFraction(double number) {
        if (!Double.isFinite(number) || Double.compare(number, -0.0) == 0) {
            return NEVER;
        }
        return number == 0 ? 0 : 1;
    }

    private static int caseOfInstant(Instant time) {
        long seconds = time.getEpochSecond();
        return seconds > 0 && seconds < SECONDS_TO_YEAR_9000 ? caseOfNanos(time) : NEVER;
    }

    private static int caseOfNanos(TemporalAccessor time) {
        long nanos = time.getLong(ChronoField.NANO_OF_SECOND);
        if (nanos % 1_000_000 != 0) {
            return 2;
        }
        return nanos == 0 ? 0 : 1;
    }

    private static boolean isOrdinary(LocalDate day) {
        return day.getYear() >= 1_000 && day.getYear() <= 9_999;
    }
}
