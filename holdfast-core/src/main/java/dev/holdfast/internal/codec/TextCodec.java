package dev.holdfast.internal.codec;

import dev.holdfast.Codec;
import dev.holdfast.internal.util.PayloadException;
import dev.holdfast.internal.util.Utf8;

/** Stores text as UTF-8. */
public enum TextCodec implements Codec<String> {
    INSTANCE;

    @Override
    public byte[] encode(String payload) {
        return Utf8.encode("The text", payload);
    }

    @Override
    public String decode(byte[] bytes) throws PayloadException {
        String text = Utf8.decode(bytes);
        if (text == null) {
            throw new PayloadException("The bytes are not UTF-8 text. Use byte[] as the payload type.");
        }
        return text;
    }
}
