package dev.holdfast.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;

/** Runs a scenario that would harm the tests beside it in a JVM of its own, with a heap of 64 MB. */
public final class ChildJvm {
    private ChildJvm() {}

    /** Fails, with the child's output, unless the scenario returns. Its constructor takes the server's URL. */
    public static void run(Class<? extends Callable<?>> scenario, String url) throws IOException, InterruptedException {
        Path output = Files.createTempFile("holdfast-child", ".log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-Xmx64m",
                        "--class-path=" + System.getProperty("java.class.path"),
                        ChildJvm.class.getName(),
                        scenario.getName(),
                        url)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = process.waitFor(3 * Waits.DEADLINE.toSeconds(), TimeUnit.SECONDS);
            assertThat(ended && process.exitValue() == 0)
                    .withFailMessage("The child failed:%n%s", Files.readString(output))
                    .isTrue();
        } finally {
            process.destroyForcibly();
            Files.delete(output);
        }
    }

    /** Halts, since a worker that has failed the scenario may never close. */
    public static void main(String[] args) {
        int status = 1;
        try {
            Class.forName(args[0])
                    .asSubclass(Callable.class)
                    .getConstructor(String.class)
                    .newInstance(args[1])
                    .call();
            status = 0;
        } catch (Throwable e) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), e);
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }
}
