package dev.holdfast.internal.codec;

import dev.holdfast.codec.UnknownKindException;
import dev.holdfast.internal.util.PayloadException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A failure of Jackson's, put into words that quote no data: the path of the field, the expected type and the fix.
 * Jackson's own messages quote values, and its paths hold the keys of maps.
 *
 * @param expected the type that Jackson was reading, if it says
 * @param detail what the problem says that it holds
 */
public record JsonFailure(
        Problem problem,
        List<Segment> path,
        @Nullable Class<?> expected,
        @Nullable String detail,
        Exception thrown) {
    private static final int MOST_SEGMENTS = 12;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_$@.:-]{1,100}");

    /** What went wrong. */
    public enum Problem {
        /** The bytes are not JSON. The detail is the offset. */
        SYNTAX,
        /** The detail is Jackson's message, which gives the limit. */
        LIMIT,
        /** A value is not of the expected type, or is out of its range. */
        MISMATCH,
        /** The detail is the name of the kind, or null if there is none. */
        KIND,
        /** An enum lacks a constant. */
        CONSTANT,
        /** Jackson cannot handle the class. The detail is its message, which only in reading may quote data. */
        DEFINITION,
        /** The application's own code threw. */
        OTHER
    }

    /** One part of a path: a field's name or a map's key, or else an index, in an object or a class. */
    public record Segment(@Nullable Object owner, @Nullable String name, int index) {
        private String describe(TypeNotes notes) {
            String field = name;
            if (field == null) {
                return index < 0 ? "[*]" : "[" + index + "]";
            }
            return Optional.ofNullable(owner)
                    .flatMap(from -> notes.fieldNames(classOf(from)))
                    .filter(names -> names.knows(field))
                    .map(names -> "." + field)
                    .orElse("[*]");
        }
    }

    /** Jackson gives an object where it has made one, and else its class. */
    public static Class<?> classOf(Object objectOrClass) {
        return objectOrClass instanceof Class<?> type ? type : objectOrClass.getClass();
    }

    /** Returns the first exception of a class among an exception and its causes. */
    public static <E> Optional<E> find(Class<E> type, Throwable thrown) {
        return PayloadException.chain(thrown).stream()
                .filter(type::isInstance)
                .map(type::cast)
                .findFirst();
    }

    /** The name of a field or a kind is part of a class and not data, as long as it looks like one. */
    static String quoteName(String name) {
        return NAME.matcher(name).matches() ? "'" + name + "'" : "(unnamed)";
    }

    /** Returns whether another release of the application may well read the payload. */
    boolean isForOtherRelease() {
        return (problem == Problem.KIND && detail != null)
                || problem == Problem.CONSTANT
                || find(UnfitException.class, thrown)
                        .filter(UnfitException::isForOtherRelease)
                        .isPresent();
    }

    UnknownKindException toUnknownKind(String root, TypeNotes notes) {
        return new UnknownKindException(String.valueOf(inReading(root, notes).getMessage()), null);
    }

    PayloadException inWriting(String root, TypeNotes notes) {
        return problem == Problem.DEFINITION
                ? new PayloadException("At " + place(root, notes) + ": " + detail)
                : inReading(root, notes);
    }

    PayloadException inReading(String root, TypeNotes notes) {
        String at = "At " + place(root, notes) + ": ";
        Optional<UnfitException> unfit = find(UnfitException.class, thrown);
        if (unfit.isPresent()) {
            return new PayloadException(at + unfit.get().getMessage());
        }
        String type = expected == null ? "the declared type" : expected.getTypeName();
        return switch (problem) {
            case SYNTAX ->
                new PayloadException("It is not well-formed JSON near byte %s. Expected %s.".formatted(detail, root));
            case LIMIT -> new PayloadException(at + detail + ". Flatten it, or break its cycle.");
            case MISMATCH -> new PayloadException(at + "The JSON does not fit " + type + ".");
            case KIND -> new PayloadException(at + describeKind(type));
            case CONSTANT ->
                new PayloadException(
                        at + "This worker's " + type + " lacks the constant. Deploy a worker that has it.");
            case DEFINITION ->
                new PayloadException(at
                        + "Jackson cannot create a " + type + ". Make a class a record, or give it a @JsonCreator or a"
                        + " constructor with no parameters. Make an interface or an abstract class sealed. Give the"
                        + " key of a map a constructor that takes its text.");
            case OTHER ->
                String.valueOf(thrown.getMessage()).startsWith("Null key for a Map")
                        ? new PayloadException(at + "A map has the key null, which JSON cannot hold. Leave it out.")
                        : PayloadException.thrownBy(at + "Jackson, or code that it called,", thrown);
        };
    }

    private String describeKind(String type) {
        return detail == null
                ? "It names no kind of %s. Read what was stored before the type was sealed as its own class."
                        .formatted(type)
                : "This worker knows no %s in %s. Deploy a worker that has it.".formatted(quoteName(detail), type);
    }

    private String place(String root, TypeNotes notes) {
        StringBuilder place = new StringBuilder(root);
        path.stream().limit(MOST_SEGMENTS).forEach(segment -> place.append(segment.describe(notes)));
        return path.size() > MOST_SEGMENTS ? place + "..." : place.toString();
    }
}
