package dev.holdfast.system.rig;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.server.LocalServer;
import dev.holdfast.system.deployment.Topology;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * How the tests' processes are started. There are over a hundred, so they share an archive of the libraries' classes,
 * which halves what a start costs.
 */
public final class Jvm {
    /** These make a short-lived JVM start sooner and take less from its neighbours. */
    private static final List<String> OPTIONS = List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Xmx256m",
            "-Dio.lettuce.core.jfr=false");

    private static final Path FOLDER = Path.of("target", "class-archive").toAbsolutePath();
    private static final String ARCHIVE_OPTION = "-XX:SharedArchiveFile=" + FOLDER.resolve("libraries.jsa");

    private static boolean archived;

    private Jvm() {}

    /**
     * Returns the start of a command, to which a main class must be added.
     *
     * @param overrides folders that come before Holdfast on the class path
     */
    public static List<String> command(Path... overrides) {
        archiveOnce();
        return java(ARCHIVE_OPTION, "-cp", classPath(overrides));
    }

    /** Lists the classes that a worker loads as it starts, and archives those of the JDK and the libraries. */
    private static synchronized void archiveOnce() {
        if (archived) {
            return;
        }
        Path classes = FOLDER.resolve("classes.txt");
        try (LocalServer server = LocalServer.start()) {
            Files.createDirectories(FOLDER);
            List<String> worker = java("-XX:DumpLoadedClassList=" + classes, "-cp", classPath());
            worker.addAll(WorkerMain.arguments(
                    server.url(), Setup.of(Topology.SERVER, SourceKind.QUEUE), new Workspace(FOLDER), 0));
            run(worker);
            String libraries = entries(Jvm::isLibrary).collect(joining(File.pathSeparator));
            run(java("-Xshare:dump", "-XX:SharedClassListFile=" + classes, ARCHIVE_OPTION, "-cp", libraries));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        archived = true;
    }

    /** A JVM uses an archive only if its class path begins with the archive's. */
    private static String classPath(Path... overrides) {
        return Stream.of(
                        entries(Jvm::isLibrary),
                        Stream.of(overrides).map(Path::toString),
                        entries(entry -> !isLibrary(entry)))
                .flatMap(entries -> entries)
                .collect(joining(File.pathSeparator));
    }

    private static Stream<String> entries(Predicate<String> filter) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(filter);
    }

    private static boolean isLibrary(String entry) {
        String name = new File(entry).getName();
        return name.endsWith(".jar") && !name.startsWith("holdfast-");
    }

    private static List<String> java(String... options) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(OPTIONS);
        command.addAll(List.of(options));
        return command;
    }

    private static void run(List<String> command) throws IOException {
        File log = FOLDER.resolve("archive.log").toFile();
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log)
                .start();
        // A worker ends when its input does.
        process.getOutputStream().close();
        assertThat(process.onExit().join().exitValue())
                .as("the status of the JVM that wrote %s", log)
                .isZero();
    }
}
