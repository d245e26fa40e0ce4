package dev.holdfast.codec;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/**
 * Captures a generic type, which a class literal cannot: {@code new TypeRef<List<Email>>() {}}.
 *
 * @param <T> the type to capture
 */
public abstract class TypeRef<T> {
    private final Type type;

    /** Captures the type argument of the subclass. */
    protected TypeRef() {
        if (!(getClass().getGenericSuperclass() instanceof ParameterizedType captured)) {
            throw new IllegalArgumentException(
                    "A TypeRef needs a type argument, as in new TypeRef<List<String>>() {}.");
        }
        this.type = captured.getActualTypeArguments()[0];
    }

    /** Returns the captured type. */
    public final Type type() {
        return type;
    }
}
