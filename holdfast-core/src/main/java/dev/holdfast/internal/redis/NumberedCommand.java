package dev.holdfast.internal.redis;

import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.util.Errors;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.netty.buffer.ByteBuf;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One try of a request, which takes a reply only if its {@link Connection} finds it in order. All that waits for the
 * reply runs inside the two methods that end it, so they note the Errors that Lettuce would swallow.
 */
final class NumberedCommand extends AsyncCommand<byte[], byte[], List<Object>> {
    private volatile @Nullable Connection connection;
    private long number;

    NumberedCommand(Command<byte[], byte[], List<Object>> command) {
        super(command);
    }

    void sendOn(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void encode(ByteBuf buffer) {
        number = requireNonNull(connection).nextNumber();
        super.encode(buffer);
    }

    @Override
    public void complete() {
        try {
            if (requireNonNull(connection).acceptReply(number)) {
                super.complete();
            } else {
                completeExceptionally(new IllegalStateException("the connection has been given up"));
            }
        } catch (Error e) {
            met(e);
        }
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        if (failure instanceof Error error) {
            met(error);
        }
        try {
            return super.completeExceptionally(failure);
        } catch (Error e) {
            met(e);
            return false;
        }
    }

    private void met(Error error) {
        Errors.note(error);
        Connection used = connection;
        if (used != null) {
            used.markBroken();
        }
    }
}
