package dev.holdfast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.cli.command.StopSignal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A command that is under way, in this JVM or in a process. */
record Run(CompletableFuture<Integer> status, ByteArrayOutputStream out, ByteArrayOutputStream err, Signals signals) {

    Run(CompletableFuture<Integer> status, ByteArrayOutputStream out, ByteArrayOutputStream err, StopSignal stop) {
        this(status, out, err, (name, group) -> stop.raise());
    }

    static Run of(Process process) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        CompletableFuture<Integer> status = CompletableFuture.allOf(
                        copy(process.getInputStream(), out), copy(process.getErrorStream(), err))
                .thenCombine(process.onExit(), (copied, ended) -> ended.exitValue());
        return new Run(status, out, err, (name, group) -> {
            String target = (group ? "-" : "") + process.pid();
            assertThat(new ProcessBuilder("bash", "-c", "kill -s " + name + " -- " + target)
                            .start()
                            .waitFor())
                    .isZero();
        });
    }

    private static CompletableFuture<Void> copy(InputStream from, OutputStream to) {
        return CompletableFuture.runAsync(
                () -> {
                    try {
                        from.transferTo(to);
                    } catch (IOException e) {
                        throw new UncheckedIOException(e);
                    }
                },
                task -> new Thread(task).start());
    }

    Result await() {
        int code = status.orTimeout(Rig.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        return new Result(code, out.toString(UTF_8), err.toString(UTF_8));
    }

    void awaitOutput(String text) {
        Rig.await(
                "'" + text + "' on standard output",
                () -> status.isDone() || out.toString(UTF_8).contains(text));
        assertThat(out.toString(UTF_8))
                .as("the output, beside the errors <%s>", err.toString(UTF_8))
                .contains(text);
    }

    Result terminate() throws Exception {
        signals.send("TERM", false);
        return await();
    }

    /** Signals the whole process group, as a terminal does. */
    Result pressCtrlC() throws Exception {
        signals.send("INT", true);
        return await();
    }

    interface Signals {
        void send(String name, boolean toGroup) throws Exception;
    }
}
