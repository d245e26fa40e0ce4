package dev.holdfast.cli.produce;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.holdfast.Durability;
import dev.holdfast.Holdfast;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.Numbers;
import dev.holdfast.cli.invocation.ServerOptions;
import dev.holdfast.cli.invocation.Usage;
import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for reading payloads. */
final class PayloadOptions {
    private static final int MIB = 1024 * 1024;

    @Option(
            names = "--file",
            paramLabel = "F",
            description = "Read a payload from each line of F, or of standard input if F is -.")
    private @Nullable String file;

    @Option(
            names = "--max-payload-bytes",
            paramLabel = "N",
            description = "The largest payload, up to 64 MiB. Default: 1048576, which is 1 MiB.")
    private int maxBytes = MIB;

    Payloads open(List<String> arguments, Terminal terminal) {
        Usage.check(
                file != null || !arguments.isEmpty(),
                "There is nothing to add. Give a PAYLOAD, or --file F, or --file - for standard input.");
        List<byte[]> given =
                arguments.stream().map(text -> text.getBytes(UTF_8)).toList();
        Usage.check(
                given.stream().allMatch(payload -> payload.length <= maxBytes),
                "A PAYLOAD is over the limit of " + Numbers.grouped(maxBytes) + " bytes. Raise --max-payload-bytes.");
        if (file == null) {
            return new Payloads(given, "the arguments", InputStream.nullInputStream(), maxBytes);
        }
        return file.equals("-")
                ? new Payloads(given, "standard input", terminal.in(), maxBytes)
                : new Payloads(given, file, InputFiles.open(file), maxBytes);
    }

    Holdfast connect(ServerOptions server, Durability durability) {
        return server.builder().maxPayloadBytes(maxBytes).durability(durability).build();
    }
}
