package dev.holdfast.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds a server program that is new enough. */
final class ServerProgram {
    static final String VARIABLE = "HOLDFAST_REDIS_SERVER";

    private static final int OLDEST_MAJOR_VERSION = 7;
    private static final Pattern MAJOR_VERSION = Pattern.compile("\\bv=(\\d{1,4})\\.");

    private ServerProgram() {}

    static Path find(Map<String, String> environment) {
        String chosen = environment.getOrDefault(VARIABLE, "");
        String searchPath = environment.getOrDefault("PATH", "");
        if (chosen.isEmpty()) {
            return Stream.of("redis-server", "valkey-server")
                    .flatMap(name -> candidates(name, searchPath))
                    .filter(ServerProgram::isSupported)
                    .findFirst()
                    .orElseThrow(() -> new LocalServerException(
                            "No redis-server or valkey-server of version 7.0 or later is on PATH. Install one (apt-get"
                                    + " install redis-server, dnf install valkey or brew install redis), or set "
                                    + VARIABLE + " to the path of one."));
        }
        return candidates(chosen, searchPath)
                .filter(ServerProgram::isSupported)
                .findFirst()
                .orElseThrow(() -> new LocalServerException(VARIABLE + " is " + chosen
                        + ", which is not a Redis or Valkey server of version 7.0 or later. Point it at one, or unset"
                        + " it."));
    }

    /** Resolves a command as a shell does: only a bare name is looked up on the search path. */
    private static Stream<Path> candidates(String command, String searchPath) {
        Stream<Path> paths = command.contains(File.separator)
                ? Stream.of(Path.of(command))
                : Stream.of(searchPath.split(File.pathSeparator, -1))
                        .filter(directory -> !directory.isEmpty())
                        .map(directory -> Path.of(directory, command));
        return paths.map(Path::toAbsolutePath).filter(path -> path.toFile().canExecute());
    }

    private static boolean isSupported(Path program) {
        try {
            Process process = new ProcessBuilder(program.toString(), "--version")
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            try (InputStream output = process.getInputStream()) {
                Matcher version = MAJOR_VERSION.matcher(new String(output.readAllBytes(), UTF_8));
                return version.find() && Integer.parseInt(version.group(1)) >= OLDEST_MAJOR_VERSION;
            }
        } catch (IOException cannotRun) {
            return false;
        }
    }
}
