package dev.holdfast.internal.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.internal.util.Json;
import io.lettuce.core.codec.ByteArrayCodec;
import io.lettuce.core.protocol.AsyncCommand;
import io.lettuce.core.protocol.Command;
import io.lettuce.core.protocol.CommandArgs;
import io.lettuce.core.protocol.CommandType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A script call or a plain command. It can be sent any number of times, so it must be safe to repeat. */
public final class Request {
    private final CommandType type;
    private final @Nullable Script script;
    private final List<byte[]> keys;
    private final List<byte[]> values;
    private final boolean matters;

    private Request(
            CommandType type, @Nullable Script script, List<byte[]> keys, List<byte[]> values, boolean matters) {
        this.type = type;
        this.script = script;
        this.keys = keys;
        this.values = values;
        this.matters = matters;
    }

    public static Request script(Script script, List<byte[]> keys, Json args) {
        return script(script, keys, args, List.of());
    }

    /** Returns a script call with raw bytes after its named arguments. */
    public static Request script(Script script, List<byte[]> keys, Json args, List<byte[]> raw) {
        List<byte[]> values = new ArrayList<>(raw.size() + 1);
        values.add(args.toBytes());
        values.addAll(raw);
        return new Request(CommandType.EVALSHA, script, keys, values, script.writes());
    }

    /** Returns a command that changes nothing. */
    public static Request read(String command, String... arguments) {
        List<byte[]> values =
                Stream.of(arguments).map(text -> text.getBytes(UTF_8)).toList();
        return new Request(CommandType.valueOf(command), null, List.of(), values, false);
    }

    public static Request unlink(List<byte[]> keys) {
        return new Request(CommandType.UNLINK, null, List.of(), keys, true);
    }

    /** Marks a preparatory step, so that doubt about it is not reported as doubt about the call that needed it. */
    public Request incidental() {
        return new Request(type, script, keys, values, false);
    }

    /** Returns whether the caller needs to know if this took effect. */
    boolean matters() {
        return matters;
    }

    /** Builds the command for one try. A script goes by its hash unless {@code withSource}. */
    AsyncCommand<byte[], byte[], Reply> toCommand(boolean withSource) {
        CommandArgs<byte[], byte[]> args = new CommandArgs<>(ByteArrayCodec.INSTANCE);
        if (script != null) {
            args.add(withSource ? script.source() : script.sha()).add(keys.size());
            keys.forEach(args::add);
        }
        values.forEach(args::add);
        return new AsyncCommand<>(new Command<>(withSource ? CommandType.EVAL : type, new ReplyOutput(), args));
    }
}
