package dev.holdfast.internal.codec;

import dev.holdfast.internal.util.PayloadException;
import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URL;
import java.time.ZonedDateTime;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first difference between a value that is sent and the one that would arrive. It goes field by field, since
 * a class may have no {@code equals}, or one that looks at an id alone. The class of a list, set or map does not count.
 */
final class Comparison {
    /** What Jackson makes of JSON where no type is declared. */
    private static final List<Class<?>> JSON_TYPES =
            List.of(String.class, Boolean.class, Number.class, List.class, Map.class);

    private static final List<Object> EMPTY_OPTIONALS =
            List.of(Optional.empty(), OptionalInt.empty(), OptionalLong.empty(), OptionalDouble.empty());

    private final JsonCodecs codecs;

    /** The objects on the path to here, for the cycles that Jackson's back references and ids can restore. */
    private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>());

    /** Where two values differ, and why and what to do about it. It quotes neither value. */
    record Difference(String path, String explanation) {
        Difference under(String segment) {
            return new Difference(segment + path, explanation);
        }
    }

    private interface Pairing<E> {
        @Nullable
        Difference compare(E sent, E arrived) throws IOException;
    }

    Comparison(JsonCodecs codecs) {
        this.codecs = codecs;
    }

    @SuppressWarnings("ReferenceEquality") // It is the quick way out for constants.
    @Nullable
    Difference compare(@Nullable Object sent, @Nullable Object arrived, Type declared) throws IOException {
        if (sent == arrived || (sent instanceof String && sent.equals(arrived))) {
            return null;
        }
        if (sent == null) {
            return isNothing(arrived) || isCustom(Objects.requireNonNull(arrived))
                    ? null
                    : differs("It is null, and would arrive with a default value. Give it a value, or have its getter,"
                            + " the mapper and the topic's layout keep nulls.");
        }
        if (arrived != null && arrivesUntyped(sent, arrived, declared)) {
            return differs(
                    "It is a %s where no type is declared, and would arrive as a %s. Declare its type in place of"
                            + " Object, or convert it first.",
                    sent.getClass().getTypeName(), arrived.getClass().getSimpleName());
        }
        Difference difference = arrived == null
                ? differs("It would arrive as null. Give it a getter and a setter, or mark it @JsonIgnore.")
                : compareValues(sent, arrived, declared);
        return difference == null || isCustom(sent) ? null : difference;
    }

    /** An {@code Optional} or a {@code JsonNode} that is null arrives as its own way of saying so. */
    private boolean isNothing(@Nullable Object arrived) throws IOException {
        return arrived == null
                || EMPTY_OPTIONALS.contains(arrived)
                || (codecs.mapper().isTree(arrived) && codecs.toUntyped(arrived) == null);
    }

    private boolean isCustom(Object value) {
        return codecs.mapper().notes().hasCustomHandler(value)
                || codecs.describe(value.getClass()).isCustom();
    }

    private static boolean arrivesUntyped(Object sent, Object arrived, Type declared) {
        // A Collection or an Iterable promises its elements and no more.
        if (sent instanceof Collection && Iterable.class.isAssignableFrom(Types.rawClass(declared))) {
            return false;
        }
        for (Class<?> type : JSON_TYPES) {
            if (type.isInstance(arrived) && !type.isInstance(sent)) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Difference compareValues(Object sent, Object arrived, Type declared) throws IOException {
        if (Numbers.isPlain(sent) && Numbers.isPlain(arrived)) {
            return Numbers.haveSameValue((Number) sent, (Number) arrived) ? null : changed();
        }
        if (sent instanceof Optional<?> one && arrived instanceof Optional<?> other) {
            return compare(one.orElse(null), other.orElse(null), Types.content(declared));
        }
        if (sent instanceof Object[] one && arrived instanceof Object[] other) {
            return compareInOrder(Arrays.asList(one), Arrays.asList(other), Object.class);
        }
        if (sent.getClass().isArray()) {
            return Objects.deepEquals(sent, arrived) ? null : changed();
        }
        if (codecs.mapper().isTree(sent) && codecs.mapper().isTree(arrived)) {
            return compare(codecs.toUntyped(sent), codecs.toUntyped(arrived), Object.class);
        }
        if (sent instanceof Collection || sent instanceof Map) {
            Difference difference = compareContents(sent, arrived, Types.content(declared));
            return difference == null && addsFieldsToJdkClass(sent.getClass())
                    ? compareObjects(sent, arrived)
                    : difference;
        }
        return Types.isJdk(sent.getClass()) ? compareJdkValues(sent, arrived) : compareObjects(sent, arrived);
    }

    private @Nullable Difference compareContents(Object sent, Object arrived, Type content) throws IOException {
        if (sent instanceof Map<?, ?> one && arrived instanceof Map<?, ?> other) {
            return this.<Map.Entry<?, ?>>compareInAnyOrder(
                    one.entrySet(), other.entrySet(), Map.Entry::getKey, (a, b) -> compareEntries(a, b, content));
        }
        if (sent instanceof Set<?> one && arrived instanceof Set<?> other) {
            return this.<Object>compareInAnyOrder(one, other, element -> element, (a, b) -> compare(a, b, content));
        }
        return sent instanceof Collection<?> one && arrived instanceof Collection<?> other
                ? compareInOrder(one, other, content)
                : otherClass(sent, arrived);
    }

    private @Nullable Difference compareEntries(Map.Entry<?, ?> sent, Map.Entry<?, ?> arrived, Type content)
            throws IOException {
        Difference key = compare(sent.getKey(), arrived.getKey(), Object.class);
        return key == null ? compare(sent.getValue(), arrived.getValue(), content) : key.under(".key");
    }

    private @Nullable Difference compareInOrder(Collection<?> sent, Collection<?> arrived, Type content)
            throws IOException {
        if (sent.size() != arrived.size()) {
            return otherSize(sent, arrived);
        }
        Iterator<?> others = arrived.iterator();
        int index = 0;
        for (Object element : sent) {
            Difference difference = compare(element, others.next(), content);
            if (difference != null) {
                return difference.under("[" + index + "]");
            }
            index++;
        }
        return null;
    }

    /** An element is looked up by its key. One with no {@code equals} is searched for, and is mostly the first left. */
    @SuppressWarnings("NullAway") // An element may be null, and then so may an E.
    private <E> @Nullable Difference compareInAnyOrder(
            Collection<? extends E> sent,
            Collection<? extends E> arrived,
            Function<E, @Nullable Object> key,
            Pairing<E> pairing)
            throws IOException {
        Map<@Nullable Object, E> left = new LinkedHashMap<>();
        arrived.forEach(element -> left.put(key.apply(element), element));
        if (sent.size() != left.size()) {
            return otherSize(sent, left.values());
        }
        for (E element : sent) {
            Object sought = key.apply(element);
            Difference difference = left.containsKey(sought)
                    ? pairing.compare(element, left.remove(sought))
                    : removeMatch(element, left, pairing);
            if (difference != null) {
                return difference.under("[*]");
            }
        }
        return null;
    }

    private static <E> @Nullable Difference removeMatch(E sent, Map<@Nullable Object, E> left, Pairing<E> pairing)
            throws IOException {
        Difference first = null;
        for (Iterator<E> candidates = left.values().iterator(); candidates.hasNext(); ) {
            Difference difference = pairing.compare(sent, candidates.next());
            if (difference == null) {
                candidates.remove();
                return null;
            }
            first = first == null ? difference : first;
        }
        return first == null ? changed() : first;
    }

    /** The fields of a collection from a library are how it works. Those added to an ArrayList are data. */
    private boolean addsFieldsToJdkClass(Class<?> type) {
        Class<?> base = type;
        while (!Types.isJdk(base)) {
            base = base.getSuperclass();
        }
        if (base == type || base == Object.class || Modifier.isAbstract(base.getModifiers())) {
            return false;
        }
        List<Field> fields = codecs.describe(type).fields();
        return fields != null && !fields.isEmpty();
    }

    private @Nullable Difference compareObjects(Object sent, Object arrived) throws IOException {
        if (sent.getClass() != arrived.getClass() && !isOnlyInitializer(sent.getClass(), arrived.getClass())) {
            // A library may have several classes for one kind of value.
            return !arrived.getClass().isInstance(sent) && sent.equals(arrived) ? null : otherClass(sent, arrived);
        }
        if (sent instanceof Enum) {
            return changed();
        }
        PayloadClass type = codecs.describe(arrived.getClass());
        List<Field> fields = type.fields();
        if (fields == null) {
            return sent.equals(arrived) || codecs.haveSameJson(sent, arrived) ? null : changed();
        }
        if (open.size() > PayloadMapper.DEEPEST) {
            return differs("It holds objects more than %d deep. Mark the field transient.", PayloadMapper.DEEPEST);
        }
        if (!open.add(sent)) {
            return null;
        }
        try {
            return compareFields(type, fields, sent, arrived);
        } catch (IllegalAccessException e) {
            throw PayloadException.thrownBy("Reading a field", e);
        } finally {
            open.remove(sent);
        }
    }

    private @Nullable Difference compareFields(PayloadClass type, List<Field> fields, Object sent, Object arrived)
            throws IOException, IllegalAccessException {
        for (Field field : fields) {
            Difference difference = compare(field.get(sent), field.get(arrived), field.getGenericType());
            if (difference == null) {
                continue;
            }
            if (type.isProperty(field)) {
                // A getter that gives a default in place of null shows the same on both sides.
                boolean looksSame = field.get(sent) == null
                        && codecs.haveSameJson(sent, arrived)
                        && (!type.hasEquals() || sent.equals(arrived));
                if (!looksSame) {
                    return difference.under("." + field.getName());
                }
            } else if (!sent.equals(arrived)) {
                // A field that neither Jackson nor equals looks at is no part of the value.
                return differs("The field is not stored. Give it a getter, or mark it transient if it is not needed.")
                        .under("." + field.getName());
            }
        }
        return null;
    }

    /** As in <code>new Email() {{ to = "a"; }}</code>. */
    private static boolean isOnlyInitializer(Class<?> sent, Class<?> arrived) {
        return sent.isAnonymousClass()
                && sent.getSuperclass() == arrived
                && Arrays.stream(sent.getDeclaredFields()).allMatch(Field::isSynthetic)
                && Arrays.stream(sent.getDeclaredMethods()).allMatch(Method::isSynthetic);
    }

    private @Nullable Difference compareJdkValues(Object sent, Object arrived) {
        // URL.equals would look the host up.
        boolean byEquals = codecs.describe(sent.getClass()).hasEquals() && !(sent instanceof URL);
        boolean same = byEquals
                ? sent.equals(arrived)
                : sent.getClass() == arrived.getClass() && codecs.haveSameJson(sent, arrived);
        if (same || isSameTime(sent, arrived) || isInChosenFormat(sent, arrived)) {
            return null;
        }
        return sent.getClass() == arrived.getClass()
                ? differs(
                        "The %s would arrive with another value. If no getter, setter or constructor changes it, JSON"
                                + " does not hold all of it: use another type, such as Instant or String.",
                        sent.getClass().getTypeName())
                : otherClass(sent, arrived);
    }

    @SuppressWarnings("JavaUtilDate") // Payloads may have them.
    private static boolean isSameTime(Object sent, Object arrived) {
        if (sent instanceof ZonedDateTime one && arrived instanceof ZonedDateTime other) {
            return one.isEqual(other)
                    && one.getZone().normalized().equals(other.getZone().normalized());
        }
        if (sent instanceof Calendar one && arrived instanceof Calendar other) {
            return one.compareTo(other) == 0 && one.getTimeZone().hasSameRules(other.getTimeZone());
        }
        // A Timestamp from a database, in a field of the type Date. Only a Timestamp has more than milliseconds.
        return sent instanceof Date one
                && arrived instanceof Date other
                && one.getTime() == other.getTime()
                && (!one.getClass().getName().equals("java.sql.Timestamp")
                        || one.toInstant().equals(other.toInstant()));
    }

    /** Returns whether a time only lost what the application's own format for it leaves out, such as its millis. */
    private boolean isInChosenFormat(Object sent, Object arrived) {
        boolean isTime = sent instanceof TemporalAccessor || sent instanceof TemporalAmount || sent instanceof Date;
        return isTime
                && codecs.haveSameJson(sent, arrived)
                && !JsonCodecs.standard().haveSameJson(sent, arrived);
    }

    private static Difference otherClass(Object sent, Object arrived) {
        return differs(
                "It is a %s, and would arrive as a %s. Declare its own class, or a sealed type that permits it.",
                sent.getClass().getTypeName(), arrived.getClass().getTypeName());
    }

    private static Difference otherSize(Collection<?> sent, Collection<?> arrived) {
        return differs(
                "It has %d elements, and would arrive with %d. Mark a second getter of it @JsonIgnore, let no"
                        + " constructor or setter add to it, and give keys texts that differ.",
                sent.size(), arrived.size());
    }

    private static Difference changed() {
        return differs("It would arrive with another value. Give it a getter, and a setter or a constructor, that do"
                + " not change it. If it is not needed, mark it @JsonIgnore.");
    }

    @SuppressWarnings("AnnotateFormatMethod") // That needs Error Prone's annotations.
    private static Difference differs(String explanation, Object... arguments) {
        return new Difference("", explanation.formatted(arguments));
    }
}
