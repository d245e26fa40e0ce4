package dev.holdfast.testsupport;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A throwaway PostgreSQL, MariaDB or MySQL on a free loopback port, which asks for no password. The programs are those
 * that {@code HOLDFAST_POSTGRES}, {@code HOLDFAST_MARIADB} and {@code HOLDFAST_MYSQL} name, or else those on {@code
 * PATH}. One that is still open when the JVM exits is closed then.
 */
public final class LocalDatabase implements AutoCloseable {
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);
    private static final int PORT_ATTEMPTS = 5;

    private interface Start {
        void run(LocalDatabase database) throws IOException, InterruptedException;
    }

    private interface Command {
        List<String> on(int port);
    }

    private final Path directory;
    private final String stopSignal;
    private final Thread closeAtExit = new Thread(this::stop, "holdfast-local-database-exit");
    private volatile @Nullable Process process;
    private String url = "";

    private LocalDatabase(String stopSignal) throws IOException {
        this.directory = Files.createTempDirectory("holdfast-database");
        this.stopSignal = stopSignal;
    }

    /** Starts PostgreSQL with further settings, such as {@code fsync=off}. */
    public static LocalDatabase postgres(String... settings) {
        // A kill would leave its shared memory behind.
        return start("QUIT", database -> database.startPostgres(settings));
    }

    /** Starts a MariaDB that does not wait for its disk. */
    public static LocalDatabase mariaDb() {
        return start("KILL", LocalDatabase::startMariaDb);
    }

    /** Starts a MySQL that does not wait for its disk. Its URL is for MySQL Connector/J. */
    public static LocalDatabase mySql() {
        return start("KILL", LocalDatabase::startMySql);
    }

    /** Returns a JDBC URL, with the user in it, of a database that starts empty. */
    public String url() {
        return url;
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(closeAtExit);
        stop();
    }

    private static LocalDatabase start(String stopSignal, Start start) {
        try {
            LocalDatabase database = new LocalDatabase(stopSignal);
            Runtime.getRuntime().addShutdownHook(database.closeAtExit);
            start.run(database);
            return database;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while a database was starting.", e);
        }
    }

    private void startPostgres(String... settings) throws IOException, InterruptedException {
        Path postgres = find("HOLDFAST_POSTGRES", "postgres", "scripts/get-database postgres");
        List<String> asUser = new ArrayList<>();
        if (isRoot()) {
            // PostgreSQL refuses to run as root.
            Files.setAttribute(directory, "unix:uid", 65_534);
            asUser.addAll(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }
        String data = "--pgdata=" + directory.resolve("data");
        String initdb = postgres.resolveSibling("initdb").toString();
        List<String> init = List.of(initdb, data, "-U", "holdfast", "-A", "trust", "-E", "UTF8", "--no-locale", "-N");
        if (launch(concat(asUser, init)).waitFor() != 0) {
            throw new IllegalStateException("initdb failed: " + log());
        }
        List<String> server = concat(asUser, List.of(postgres.toString(), "-D", "data", "-h", "127.0.0.1", "-k", ""));
        Stream.of(settings).forEach(setting -> server.addAll(List.of("-c", setting)));
        int port = serve(free -> concat(server, List.of("-p", Integer.toString(free))), "ready to accept connections");
        url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=holdfast";
    }

    private void startMariaDb() throws IOException, InterruptedException {
        Files.createDirectories(directory.resolve("data").resolve("holdfast"));
        List<String> server = new ArrayList<>(List.of(
                find("HOLDFAST_MARIADB", "mariadbd", "scripts/get-database mariadb")
                        .toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--socket=" + directory.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--skip-grant-tables",
                "--character-set-server=utf8mb4",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-log-file-size=32M",
                "--max-allowed-packet=64M"));
        if (isRoot()) {
            server.add("--user=root");
        }
        int port = serve(free -> concat(server, List.of("--port=" + free)), "ready for connections");
        url = "jdbc:mariadb://127.0.0.1:" + port + "/holdfast?user=root";
    }

    private void startMySql() throws IOException, InterruptedException {
        List<String> server = new ArrayList<>(List.of(
                find("HOLDFAST_MYSQL", "mysqld", "scripts/get-database mysql").toString(),
                "--no-defaults",
                "--datadir=" + directory.resolve("data"),
                "--socket=" + directory.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--character-set-server=utf8mb4",
                "--collation-server=utf8mb4_0900_ai_ci",
                // The rest saves time at the start: no flushes, no keys to generate, and no unused services.
                "--innodb-flush-method=nosync",
                "--innodb-flush-log-at-trx-commit=0",
                "--innodb-doublewrite=OFF",
                "--innodb-redo-log-capacity=64M",
                "--skip-log-bin",
                "--auto-generate-certs=OFF",
                "--sha256-password-auto-generate-rsa-keys=OFF",
                "--caching-sha2-password-auto-generate-rsa-keys=OFF",
                "--performance-schema=OFF",
                "--loose-mysqlx=OFF"));
        if (isRoot()) {
            server.add("--user=root");
        }
        Path setup = Files.writeString(directory.resolve("setup.sql"), "CREATE DATABASE holdfast;\n");
        List<String> init = concat(server, List.of("--initialize-insecure", "--init-file=" + setup));
        if (launch(init).waitFor() != 0) {
            throw new IllegalStateException("MySQL could not make its data directory: " + log());
        }
        int port = serve(free -> concat(server, List.of("--port=" + free)), "ready for connections");
        url = "jdbc:mysql://127.0.0.1:" + port + "/holdfast?user=root";
    }

    /** Goes by the server's own log, because an answer on the port could come from a process that took it first. */
    private int serve(Command command, String readyMessage) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + START_TIMEOUT.toNanos();
        for (int attempt = 1; ; attempt++) {
            int port = freePort();
            Process server = launch(command.on(port));
            while (!server.waitFor(10, TimeUnit.MILLISECONDS) && System.nanoTime() - deadline < 0) {
                if (log().contains(readyMessage)) {
                    return port;
                }
            }
            if (server.isAlive() || attempt == PORT_ATTEMPTS || !log().contains("already in use")) {
                throw new IllegalStateException("The database did not start: " + log());
            }
        }
    }

    private Process launch(List<String> command) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(directory.resolve("server.log").toFile());
        builder.environment().put("LC_ALL", "C");
        Process started = builder.start();
        process = started;
        return started;
    }

    private String log() throws IOException {
        return new String(Files.readAllBytes(directory.resolve("server.log")), UTF_8);
    }

    private void stop() {
        try {
            Process running = process;
            if (running != null && running.isAlive()) {
                new ProcessBuilder("/bin/sh", "-c", "kill -s " + stopSignal + " " + running.pid()).start();
                running.onExit().join();
            }
            try (Stream<Path> files = Files.walk(directory)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path find(String variable, String program, String script) throws IOException {
        String chosen = System.getenv().getOrDefault(variable, "");
        Stream<Path> candidates = chosen.isEmpty()
                ? Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                        .map(folder -> Path.of(folder, program))
                : Stream.of(Path.of(chosen));
        return candidates
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(
                        "Found no %s. Set %s to the path that %s prints.".formatted(program, variable, script)))
                .toRealPath();
    }

    private static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return socket.getLocalPort();
        }
    }

    private static boolean isRoot() {
        return System.getProperty("user.name").equals("root");
    }

    private static List<String> concat(List<String> first, List<String> second) {
        List<String> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}
