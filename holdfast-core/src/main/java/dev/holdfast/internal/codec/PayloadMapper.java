package dev.holdfast.internal.codec;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import dev.holdfast.internal.util.Limits;
import java.io.IOException;
import java.lang.annotation.Annotation;
import java.lang.reflect.Member;
import java.lang.reflect.Type;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A mapper of Jackson 2 or 3, set up for payloads. The two versions share nothing but their annotations, so each has an
 * implementation that only translates. The rules are in the classes of this package that it calls, and that call it.
 */
public interface PayloadMapper {
    int DEEPEST = Limits.JSON_DEPTH;

    /** The limit on a text, a name or a number. Whatever could be written must be readable. */
    int LONGEST = Limits.MAX_PAYLOAD_BYTES;

    /** Returns the reader and writer of a type. The listener hears of each field that a class has no property for. */
    Binding bind(Type type, BiConsumer<Class<?>, String> unknownFields);

    /** Returns what Jackson has shown of the classes that it has handled so far. */
    TypeNotes notes();

    /** Sorts an exception that a binding threw. */
    JsonFailure failureOf(Exception thrown);

    /** Returns how a class and its members are annotated, with mix-ins. */
    Annotations annotationsOf(Class<?> type);

    /** Returns the Java names of the properties that Jackson finds in a class. */
    Stream<String> propertiesOf(Class<?> type);

    /** Returns whether a value is one of Jackson's {@code JsonNode}s. */
    boolean isTree(Object value);

    /**
     * Makes a member accessible. Jackson does it, since an application's module opens its payloads to Jackson alone.
     *
     * @throws IllegalArgumentException if the package is not open to it
     */
    void open(Member member);

    /**
     * The reader and writer of one type.
     *
     * @param nameChecker reads the JSON only to call {@link FieldNames#check} for each object in it
     */
    record Binding(Writer writer, Reader reader, Reader nameChecker) {}

    interface Writer {
        byte[] write(Object value) throws IOException;
    }

    interface Reader {
        @Nullable
        Object read(byte[] json) throws IOException;
    }

    /** The annotations of a class. The members are its fields, methods, constructors and their parameters. */
    record Annotations(
            Element type,
            List<Element> members,
            JsonIgnoreProperties.@Nullable Value ignored,
            JsonIncludeProperties.@Nullable Value included) {}

    /**
     * A class or a member.
     *
     * @param custom whether it is marked as ignored, or names a serializer, a deserializer or a converter
     */
    record Element(String name, boolean custom, Function<Class<? extends Annotation>, @Nullable Annotation> lookup) {
        <A extends Annotation> @Nullable A get(Class<A> annotation) {
            return annotation.cast(lookup.apply(annotation));
        }

        boolean has(Class<? extends Annotation> annotation) {
            return lookup.apply(annotation) != null;
        }
    }
}
