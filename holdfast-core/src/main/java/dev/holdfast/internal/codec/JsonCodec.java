package dev.holdfast.internal.codec;

import dev.holdfast.Codec;
import dev.holdfast.codec.UnknownKindException;
import dev.holdfast.internal.util.PayloadException;
import java.io.IOException;
import java.lang.reflect.Type;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Stores payloads as JSON. The type always comes from the caller, so nothing stored can name code to run.
 *
 * <p>A value arrives equal to what was sent, or it is refused. What Jackson makes of a class depends on its
 * constructors, getters, annotations and on the mapper, in more ways than can be listed. So {@link #encode} does not
 * predict it: it reads the JSON back as a worker would, and a {@link Comparison} looks for a difference. That costs
 * several times as much as the writing, so {@link ProvenShapes} skips it for a value that is like those that passed.
 *
 * <p>{@link #decode} may also meet JSON from another release or another program. There it makes up no value: see
 * {@link Numbers} and {@link FieldNames}.
 */
final class JsonCodec<T> implements Codec<T> {
    private final JsonCodecs codecs;
    private final Type type;
    private final String name;
    private final UnaryOperator<byte[]> transport;
    private final PayloadMapper.Binding binding;
    private final ProvenShapes proven;

    /** Counts the unknown fields that could be renamed ones. Another thread's only cause a needless check. */
    private final AtomicLong suspectFields = new AtomicLong();

    /** @param transport gives the JSON that a consumer gets for the JSON that is sent */
    JsonCodec(JsonCodecs codecs, Type type, UnaryOperator<byte[]> transport) {
        this.codecs = codecs;
        this.type = type;
        this.name = Types.rawClass(type).getSimpleName();
        this.transport = transport;
        this.binding = codecs.mapper().bind(type, this::noteUnknownField);
        this.proven = new ProvenShapes(codecs);
    }

    JsonCodecs codecs() {
        return codecs;
    }

    JsonCodec<T> through(UnaryOperator<byte[]> otherTransport) {
        return new JsonCodec<>(codecs, type, otherTransport);
    }

    @Override
    public byte[] encode(T payload) throws IOException {
        byte[] json = write(payload);
        if (!proven.covers(payload)) {
            checkRoundTrip(payload, json);
            proven.add(payload);
        }
        return json;
    }

    private byte[] write(Object payload) throws PayloadException {
        try {
            return binding.writer().write(payload);
        } catch (IOException | RuntimeException e) {
            throw codecs.mapper().failureOf(e).inWriting(name, notes());
        }
    }

    private void checkRoundTrip(Object sent, byte[] json) throws IOException {
        Object arrived;
        byte[] delivered = transport.apply(json);
        try {
            arrived = read(delivered);
        } catch (PayloadException | UnknownKindException e) {
            PayloadException refusal = new PayloadException("It could not be read back. " + e.getMessage());
            refusal.setStackTrace(e.getStackTrace());
            throw refusal;
        }
        if (arrived == null) {
            throw new PayloadException("It would arrive as null. Send a value that is not written as null.");
        }
        Comparison.Difference difference = new Comparison(codecs).compare(sent, arrived, type);
        // A getter may keep what it works out in a field. Writing both values runs the getters of both.
        if (difference != null && codecs.haveSameJson(sent, arrived)) {
            difference = new Comparison(codecs).compare(sent, arrived, type);
        }
        if (difference != null) {
            throw new PayloadException("At " + name + difference.path() + ": " + difference.explanation());
        }
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"}) // The binding is that of T. Callers refuse a payload that is null.
    public T decode(byte[] bytes) throws IOException {
        return (T) read(bytes);
    }

    private @Nullable Object read(byte[] json) throws PayloadException {
        long suspectsBefore = suspectFields.get();
        Object value;
        try {
            value = binding.reader().read(json);
        } catch (IOException | RuntimeException e) {
            JsonFailure failure = codecs.mapper().failureOf(e);
            if (failure.isForOtherRelease()) {
                throw failure.toUnknownKind(name, notes());
            }
            // A constructor may have refused the 0 that stood in for a renamed field.
            checkFieldNames(json);
            throw failure.inReading(name, notes());
        }
        if (suspectFields.get() != suspectsBefore) {
            checkFieldNames(json);
        }
        return value;
    }

    private void noteUnknownField(Class<?> owner, String field) {
        if (notes().fieldNames(owner)
                .map(names -> names.needsCheck() && !names.knows(field))
                .orElse(true)) {
            suspectFields.incrementAndGet();
        }
    }

    /** Any other failure is for the first reading to report. */
    private void checkFieldNames(byte[] json) {
        try {
            binding.nameChecker().read(json);
        } catch (IOException | RuntimeException e) {
            JsonFailure failure = codecs.mapper().failureOf(e);
            if (failure.isForOtherRelease()) {
                throw failure.toUnknownKind(name, notes());
            }
        }
    }

    private TypeNotes notes() {
        return codecs.mapper().notes();
    }
}
