package dev.holdfast.modular;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.support.TestRedis;
import dev.holdfast.support.Waits;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** The module path with no Micrometer on it. The command line's tests run on a class path without it. */
class WithoutMicrometerTest {
    private static final String REQUIRED =
            "holdfast-core.target.classes|lettuce|netty|reactor-core|reactive-streams|authx|jackson|cron-utils|slf4j-api";

    @RegisterExtension
    final TestRedis redis = new TestRedis();

    @Test
    void theModuleResolvesAndRunsAJob(@TempDir Path folder) throws Exception {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "--module-path=" + onClassPath(REQUIRED),
                        // Lettuce 7 needs this module and cannot ask for it, as docs/install.md says.
                        "--add-modules=dev.holdfast"
                                + (onClassPath("netty-resolver-dns").isEmpty() ? "" : ",io.netty.resolver.dns"),
                        "--class-path=" + onClassPath("holdfast-core.target.test-classes"),
                        OneJob.class.getName(),
                        redis.url())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        redis.closeLater(process::destroyForcibly);

        assertThat(process.onExit()).succeedsWithin(Waits.DEADLINE);
        assertThat(Files.readString(output)).contains("Ran in module dev.holdfast");
    }

    private static String onClassPath(String pattern) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(Pattern.compile(pattern).asPredicate())
                .collect(joining(File.pathSeparator));
    }
}
