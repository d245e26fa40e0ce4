package dev.holdfast.internal.redis;

import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.output.CommandOutput;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers a reply of any shape into nested lists of byte arrays, longs and nulls. */
final class ReplyOutput extends CommandOutput<byte[], byte[], Reply> {
    private record OpenArray(List<@Nullable Object> items, int size) {}

    private final List<@Nullable Object> root = new ArrayList<>(1);
    private final Deque<OpenArray> open = new ArrayDeque<>(4);

    ReplyOutput() {
        super(ByteArrayCodec.INSTANCE, null);
    }

    @Override
    public void set(@Nullable ByteBuffer bytes) {
        add(bytes == null ? null : codec.decodeValue(bytes));
    }

    @Override
    public void set(long integer) {
        add(integer);
    }

    @Override
    public void multi(int count) {
        List<@Nullable Object> items = new ArrayList<>(Math.max(count, 0));
        add(items);
        if (count > 0) {
            open.push(new OpenArray(items, count));
        }
    }

    private void add(@Nullable Object value) {
        OpenArray array = open.peek();
        if (array == null) {
            root.add(value);
            return;
        }
        array.items().add(value);
        if (array.items().size() == array.size()) {
            open.pop();
        }
    }

    @Override
    public Reply get() {
        return new Reply(!root.isEmpty() && root.get(0) instanceof List<?> items ? items : root);
    }
}
