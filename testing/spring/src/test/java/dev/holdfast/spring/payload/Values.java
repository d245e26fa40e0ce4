package dev.holdfast.spring.payload;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Makes random values of any type, and describes values in full, by other means than the code under test. */
final class Values {
    private static final int DEEPEST = 4;

    private static final Map<Class<?>, List<Class<?>>> SUBTYPES = Map.of(
            Shapes.Notice.class, List.of(Shapes.Notice.class, Shapes.Notice.class, Shapes.Sms.class),
            Shapes.Named.class, List.of(Shapes.Person.class),
            Shapes.Pet.class, List.of(Shapes.Cat.class, Shapes.Dog.class),
            Number.class, List.of(Integer.class, Long.class, Float.class, Double.class, BigDecimal.class),
            Object.class,
                    List.of(
                            String.class,
                            Boolean.class,
                            Number.class,
                            Number.class,
                            Number.class,
                            BigInteger.class,
                            List.class,
                            Set.class,
                            UUID.class,
                            Shapes.Sent.class));

    private final Random random;
    private final Map<Class<?>, Supplier<Object>> scalars = new HashMap<>();

    Values(long seed) {
        random = new Random(seed);
        scalars.put(String.class, () -> pick("", " ", "plain", "naïve 山田", "😀", "\0\"\\\n", "NaN", "12"));
        scalars.put(Boolean.class, random::nextBoolean);
        scalars.put(Byte.class, () -> (byte) whole());
        scalars.put(Short.class, () -> (short) whole());
        scalars.put(Integer.class, () -> (int) whole());
        scalars.put(Long.class, this::whole);
        scalars.put(Float.class, () -> pick((float) fraction(), Float.intBitsToFloat(random.nextInt())));
        scalars.put(Double.class, this::fraction);
        scalars.put(BigInteger.class, () -> new BigInteger(random.nextInt(200), random));
        scalars.put(
                BigDecimal.class, () -> new BigDecimal(new BigInteger(random.nextInt(120), random), small() * 4 - 4));
        scalars.put(UUID.class, () -> new UUID(random.nextLong(), random.nextLong()));
        scalars.put(Instant.class, this::instant);
        scalars.put(Duration.class, () -> Duration.ofNanos(whole()));
        scalars.put(ZoneId.class, this::zone);
        scalars.put(LocalDate.class, () -> instant().atZone(zone()).toLocalDate());
        scalars.put(LocalDateTime.class, () -> instant().atZone(zone()).toLocalDateTime());
        scalars.put(OffsetDateTime.class, () -> instant().atZone(zone()).toOffsetDateTime());
        scalars.put(ZonedDateTime.class, () -> instant().atZone(zone()));
    }

    Object next(ResolvableType type) {
        return next(type, 0);
    }

    private Object orNull(ResolvableType type, int depth) {
        boolean canBeNull = !type.toClass().isPrimitive() && type.toClass() != Optional.class;
        return canBeNull && random.nextInt(8) == 0 ? null : next(type, depth);
    }

    private Object next(ResolvableType declared, int depth) {
        Class<?> type = ClassUtils.resolvePrimitiveIfNecessary(declared.toClass());
        if (scalars.containsKey(type)) {
            return scalars.get(type).get();
        }
        if (type.isEnum()) {
            return pick(type.getEnumConstants());
        }
        if (type.isSealed()) {
            Class<?> kind = pick(type.getPermittedSubclasses());
            return next(ResolvableType.forClassWithGenerics(kind, declared.getGenerics()), depth);
        }
        if (SUBTYPES.containsKey(type)) {
            Class<?> subtype = pick(SUBTYPES.get(type).toArray(Class<?>[]::new));
            if (subtype != type) {
                return next(ResolvableType.forClass(subtype), depth);
            }
        }
        int size = depth < DEEPEST ? small() : 0;
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), size);
            IntStream.range(0, size).forEach(i -> Array.set(array, i, orNull(declared.getComponentType(), depth + 1)));
            return array;
        }
        List<Object> elements = new ArrayList<>();
        if (type == List.class || type == Set.class) {
            IntStream.range(0, size).forEach(i -> elements.add(orNull(declared.getGeneric(0), depth + 1)));
            return type == Set.class
                    ? new HashSet<>(elements)
                    : pick(
                            elements,
                            Collections.synchronizedList(elements),
                            elements.stream().toList());
        }
        if (type == Map.class) {
            Map<Object, Object> map = new HashMap<>();
            IntStream.range(0, size)
                    .forEach(i -> map.put(
                            next(declared.getGeneric(0), depth + 1), orNull(declared.getGeneric(1), depth + 1)));
            return pick(map, Collections.unmodifiableMap(map));
        }
        if (type == Optional.class) {
            return Optional.ofNullable(orNull(declared.getGeneric(0), depth + 1));
        }
        try {
            return object(declared, depth);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private Object object(ResolvableType type, int depth) throws ReflectiveOperationException {
        Constructor<?> constructor = type.toClass().getDeclaredConstructors()[0];
        constructor.setAccessible(true);
        Stream<ResolvableType> parameters = type.toClass().isRecord()
                ? fields(type.toClass()).map(field -> ResolvableType.forField(field, type))
                : Stream.of(constructor.getParameterTypes()).map(ResolvableType::forClass);
        Object object = constructor.newInstance(parameters
                .map(each -> type.toClass() == Shapes.Sku.class ? next(each, depth) : orNull(each, depth + 1))
                .toArray());
        for (Field field : fields(type.toClass()).toList()) {
            if (!Modifier.isFinal(field.getModifiers())) {
                field.set(object, orNull(ResolvableType.forField(field, type), depth + 1));
            }
        }
        return object;
    }

    private static Stream<Field> fields(Class<?> type) {
        return Stream.<Class<?>>iterate(type, each -> !each.getName().startsWith("java."), Class::getSuperclass)
                .flatMap(each -> Stream.of(each.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .filter(Field::trySetAccessible);
    }

    private int small() {
        return random.nextInt(4);
    }

    private long whole() {
        return pick(0L, 1L, 70L, 150L, -1L, (long) random.nextInt(), random.nextLong(), Long.MAX_VALUE);
    }

    private double fraction() {
        return pick(
                0.0,
                -0.0,
                0.1,
                Double.parseDouble("2e23"),
                19.9,
                Double.NaN,
                Double.NEGATIVE_INFINITY,
                Double.MIN_VALUE,
                random.nextDouble(),
                Double.longBitsToDouble(random.nextLong()));
    }

    private Instant instant() {
        return Instant.ofEpochSecond(random.nextLong(100_000_000L, 4_000_000_000L), pick(0, 5_000_000, 123_456_789));
    }

    private ZoneId zone() {
        return ZoneId.of(pick("Z", "UTC", "+05:45", "Europe/Paris", "America/St_Johns"));
    }

    @SafeVarargs
    private <T> T pick(T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Returns a form that is equal for equal values: all fields and classes, but not the classes of containers. */
    static Object describe(Object value, boolean typed) {
        if (value == null) {
            return "null";
        }
        if (value instanceof Number number && !typed) {
            String text = number.toString();
            return text.matches("-0\\.0|NaN|-?Infinity") ? List.of(text) : valueOf(number);
        }
        List<Object> parts = new ArrayList<>();
        if (value instanceof Optional<?> optional) {
            parts.add(describe(optional.orElse(null), typed));
        } else if (value instanceof Set<?> set) {
            parts.add(new HashSet<>(describeAll(set, typed)));
        } else if (value instanceof Collection<?> list) {
            parts.add(describeAll(list, typed));
        } else if (value instanceof Map<?, ?> map) {
            Map<Object, Object> entries = new HashMap<>();
            map.forEach((key, entry) -> entries.put(describe(key, typed), describe(entry, typed)));
            parts.add(entries);
        } else if (value.getClass().isArray()) {
            IntStream.range(0, Array.getLength(value)).forEach(i -> parts.add(describe(Array.get(value, i), typed)));
        } else if (value instanceof Enum || value.getClass().getName().startsWith("java.")) {
            return List.of(value);
        }
        if (!value.getClass().getName().startsWith("java.")) {
            parts.add(value.getClass());
            fields(value.getClass()).forEach(field -> parts.add(describe(read(field, value), typed)));
        }
        return parts;
    }

    /** A float or a double stands for the shortest decimal that gives it. */
    private static BigDecimal valueOf(Number number) {
        if (!(number instanceof Double || number instanceof Float)) {
            return new BigDecimal(number.toString()).stripTrailingZeros();
        }
        String shortest = number instanceof Float single
                ? tools.jackson.core.io.NumberOutput.toString(single, true)
                : tools.jackson.core.io.NumberOutput.toString(number.doubleValue(), true);
        return new BigDecimal(shortest).stripTrailingZeros();
    }

    private static List<Object> describeAll(Collection<?> values, boolean typed) {
        return values.stream().map(each -> describe(each, typed)).toList();
    }

    private static Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
