package dev.holdfast.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** One run of the server program, from launch to death. */
final class ServerProcess {
    /** Generous, because a restart replays the whole append-only file first. */
    private static final Duration START_TIMEOUT = Duration.ofMinutes(1);

    private static final int POLL_MILLIS = 5;
    private static final int LOG_LINES_SHOWN = 4;

    private final Process process;
    private final Path log;

    /** Starts the program. */
    ServerProcess(List<String> command, Path directory) {
        this.log = directory.resolve("server.log");
        try {
            this.process = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new LocalServerException("Cannot run " + command.get(0) + ": " + e.getMessage(), e);
        }
    }

    /**
     * Waits until the server takes commands. It goes by the server's own log, because an answer on the port could come
     * from another process that took the port first.
     *
     * @return false if the server stopped because its port was taken
     */
    boolean awaitReady(String readyMessage) {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        while (!readLog().contains(readyMessage)) {
            if (exitsSoon()) {
                if (readLog().contains("Address already in use")) {
                    return false;
                }
                throw new LocalServerException("The server stopped while starting: " + endOfLog());
            }
            if (System.nanoTime() - deadline > 0) {
                throw new LocalServerException(
                        "The server was not ready after " + START_TIMEOUT.toSeconds() + "s: " + endOfLog());
            }
        }
        return true;
    }

    long pid() {
        return process.pid();
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGKILL, and waits for the exit even when interrupted, so that cleaning up always finishes. */
    void kill() {
        // A child that is writing a snapshot would outlive its parent.
        List<ProcessHandle> children = process.isAlive() ? process.descendants().toList() : List.of();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    /** Sends a signal that the JDK has no call for. The shell's kill is used because slim images have no other. */
    void signal(String name) {
        try {
            Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " " + pid()).start();
            if (kill.onExit().join().exitValue() != 0) {
                throw new LocalServerException("Cannot send SIG" + name + " to the server, process " + pid() + ".");
            }
        } catch (IOException e) {
            throw new LocalServerException("Cannot send SIG" + name + " to the server: " + e.getMessage(), e);
        }
    }

    private boolean exitsSoon() {
        try {
            return process.waitFor(POLL_MILLIS, MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new LocalServerException("Interrupted while the server was starting.", e);
        }
    }

    private String endOfLog() {
        List<String> lines = readLog().lines().filter(line -> !line.isBlank()).toList();
        return lines.stream().skip(Math.max(0, lines.size() - LOG_LINES_SHOWN)).collect(joining(" | "));
    }

    private String readLog() {
        try {
            // Files.readString would reject a character that the server has only half written.
            return new String(Files.readAllBytes(log), UTF_8);
        } catch (IOException e) {
            throw new LocalServerException("Cannot read the server's log, " + log + ".", e);
        }
    }
}
