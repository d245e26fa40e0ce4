package dev.holdfast.internal.codec;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Which JSON numbers each Java type holds. Jackson alone would round or cut the others to fit. */
public enum Numbers {
    /** Jackson reads 128 to 255 as negative. A {@code byte[]} is left to it, since it holds bytes and not numbers. */
    BYTE(byte.class, Byte.class),
    WHOLE(
            short.class,
            Short.class,
            short[].class,
            int.class,
            Integer.class,
            int[].class,
            OptionalInt.class,
            AtomicInteger.class,
            long.class,
            Long.class,
            long[].class,
            OptionalLong.class,
            AtomicLong.class,
            BigInteger.class),
    FLOAT(float.class, Float.class, float[].class),
    DOUBLE(double.class, Double.class, double[].class, OptionalDouble.class),

    /** No numbers, but primitives all the same, which cannot be null. */
    OTHER(boolean.class, boolean[].class, char.class);

    /** A decimal of at most this many digits survives any trip through the type. */
    private static final int FLOAT_DIGITS = 6;

    private static final int DOUBLE_DIGITS = 15;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<Class<?>> types;

    Numbers(Class<?>... types) {
        this.types = List.of(types);
    }

    public static Optional<Numbers> of(Class<?> type) {
        return Stream.of(values()).filter(kind -> kind.types.contains(type)).findFirst();
    }

    /** Returns whether an integer needs no {@link #check}, since Jackson refuses one that is out of range. */
    public boolean takesIntegers() {
        return this == WHOLE;
    }

    /** Throws if the text is a number that would lose digits in the type. Any other text is left to Jackson. */
    public void check(String text, Class<?> type) {
        boolean fits;
        try {
            fits = fits(text.strip());
        } catch (NumberFormatException noNumber) {
            // An exponent can be too large even for a BigDecimal.
            fits = !NumberInput.looksLikeValidNumber(text);
        }
        if (!fits) {
            throw losesDigits(type);
        }
    }

    /** Reads a whole number that is written with a point or an exponent, which Jackson would read as a double first. */
    public static long toLong(String text) {
        try {
            return decimal(text).longValueExact();
        } catch (ArithmeticException tooLarge) {
            throw losesDigits(long.class);
        }
    }

    private static UnfitException losesDigits(Class<?> type) {
        return new UnfitException("The number would lose digits in the type %s. Declare a wider one, or BigDecimal."
                .formatted(type.getSimpleName()));
    }

    /** Returns the failure for a null in the place of a primitive, which Jackson would make 0 or false. */
    public static RuntimeException nullFor(Class<?> primitive) {
        return new UnfitException("It is null, which the type %s cannot hold. Declare a boxed type."
                .formatted(primitive.getSimpleName()));
    }

    private boolean fits(String text) {
        return switch (this) {
            case BYTE -> {
                BigDecimal number = decimal(text);
                double value = number.doubleValue();
                yield isWhole(number) && value >= Byte.MIN_VALUE && value <= Byte.MAX_VALUE;
            }
            case WHOLE -> isWhole(decimal(text));
            case FLOAT -> isShort(text, FLOAT_DIGITS) || fitsFloat(text);
            case DOUBLE -> isDouble(text) || roundsTo(NumberInput.parseDouble(text, true), decimal(text));
            case OTHER -> true;
        };
    }

    private static boolean isWhole(BigDecimal number) {
        return number.signum() == 0
                || number.scale() <= 0
                || (number.precision() > number.scale()
                        && number.setScale(0, RoundingMode.DOWN).compareTo(number) == 0);
    }

    private static boolean fitsFloat(String text) {
        float nearest = NumberInput.parseFloat(text, true);
        if (!Float.isFinite(nearest)) {
            return text.endsWith("NaN") || text.endsWith("Infinity");
        }
        return isSame(NumberOutput.toString(nearest, true), text)
                || isSame(Float.toString(nearest), text)
                || roundsTo(nearest, decimal(text));
    }

    /** Returns whether a {@code double} holds a number: it prints as the same number, or is exactly that. */
    public static boolean isDouble(String text) {
        if (isShort(text, DOUBLE_DIGITS)) {
            return true;
        }
        double nearest = NumberInput.parseDouble(text, true);
        // Before JDK 19, Double.toString does not always give the fewest digits.
        return Double.isFinite(nearest)
                && (isSame(NumberOutput.toString(nearest, true), text)
                        || isSame(Double.toString(nearest), text)
                        || new BigDecimal(nearest).compareTo(decimal(text)) == 0);
    }

    /** Other languages print more digits than are needed, as in 0.10000000000000001. None of those is lost. */
    private static boolean roundsTo(double nearest, BigDecimal number) {
        MathContext digits = new MathContext(number.precision(), RoundingMode.HALF_EVEN);
        return Double.isFinite(nearest) && new BigDecimal(nearest).round(digits).compareTo(number) == 0;
    }

    private static boolean isShort(String text, int digits) {
        return text.length() <= digits && text.indexOf('e') < 0 && text.indexOf('E') < 0;
    }

    private static boolean isSame(String printed, String text) {
        return printed.equals(text) || decimal(printed).compareTo(decimal(text)) == 0;
    }

    public static BigDecimal decimal(String text) {
        return NumberInput.parseBigDecimal(text, true);
    }

    /** Returns whether a number kept its value. Where no type is declared, JSON does not keep its class. */
    static boolean haveSameValue(Number sent, Number arrived) {
        if (sent.getClass() == arrived.getClass()) {
            // A mapper that writes no exponents makes 1000 of 1E+3, which drops no digit.
            return sent.equals(arrived)
                    || (sent instanceof BigDecimal big && big.scale() < 0 && big.compareTo((BigDecimal) arrived) == 0);
        }
        String text = print(sent);
        if (arrived instanceof Double nearest) {
            return isDouble(text) && nearest.equals(Double.valueOf(text));
        }
        return !text.equals("-0.0") && isSame(print(arrived), text);
    }

    /** Returns whether a value is of one of the classes that {@link #haveSameValue} knows. */
    static boolean isPlain(Object value) {
        return value instanceof Integer
                || value instanceof Long
                || value instanceof Double
                || value instanceof BigDecimal
                || value instanceof Float
                || value instanceof Short
                || value instanceof Byte
                || value instanceof BigInteger;
    }

    private static String print(Number number) {
        if (number instanceof Float single) {
            return NumberOutput.toString(single, true);
        }
        return number instanceof Double wide ? NumberOutput.toString(wide, true) : number.toString();
    }
}
