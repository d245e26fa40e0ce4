package dev.holdfast.release;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.util.JavacTask;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * The sources of the last release, from {@code scripts/get-last-release}. A compiler reads only as much of them as a
 * test needs, which takes seconds, where a build of that release would take minutes. The libraries are this module's.
 */
public final class LastRelease {
    /** The modules that have an API. */
    static final List<String> MODULES = List.of(
            "holdfast-core", "holdfast-jdbc", "holdfast-testkit", "holdfast-dashboard", "holdfast-spring-boot-starter");

    private final Path root;

    private LastRelease(Path root) {
        this.root = root;
    }

    public static LastRelease get() throws IOException {
        Process script = new ProcessBuilder("../../scripts/get-last-release").start();
        String path = new String(script.getInputStream().readAllBytes(), UTF_8);
        String error = new String(script.getErrorStream().readAllBytes(), UTF_8);
        if (script.onExit().join().exitValue() != 0) {
            throw new IllegalStateException(error);
        }
        return new LastRelease(Path.of(path.strip()));
    }

    /** Returns the class path of this JVM without any class of Holdfast. */
    public static String libraries() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry ->
                        entry.endsWith(".jar") && !new File(entry).getName().startsWith("holdfast-"))
                .collect(joining(File.pathSeparator));
    }

    public Path resolve(String path) {
        return root.resolve(path);
    }

    /** Returns the files with a suffix that are at or below some paths of the release. */
    public List<Path> files(String suffix, String... paths) {
        List<Path> found = new ArrayList<>();
        for (String path : paths) {
            try (Stream<Path> files = Files.walk(resolve(path))) {
                files.filter(file -> file.toString().endsWith(suffix)).forEach(found::add);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return found;
    }

    /** Compiles these files against the release, and writes the classes of no others. */
    public void compile(List<Path> sources, Path output) {
        DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
        boolean compiled = compiler(sources, diagnostics, "-parameters", "-implicit:none", "-d", output.toString())
                .call();
        assertThat(compiled).as("%s", diagnostics.getDiagnostics()).isTrue();
    }

    JavacTask compiler(List<Path> sources, DiagnosticCollector<JavaFileObject> diagnostics, String... more) {
        String sourcePath = Stream.concat(MODULES.stream(), Stream.of("holdfast-local-server"))
                .map(module -> resolve(module + "/src/main/java").toString())
                .collect(joining(File.pathSeparator));
        List<String> options = new ArrayList<>(List.of("-proc:none", "-cp", libraries(), "-sourcepath", sourcePath));
        options.addAll(List.of(more));
        JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
        var files = javac.getStandardFileManager(diagnostics, null, UTF_8);
        return (JavacTask)
                javac.getTask(null, files, diagnostics, options, null, files.getJavaFileObjectsFromPaths(sources));
    }
}
