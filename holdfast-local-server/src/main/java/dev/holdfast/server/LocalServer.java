package dev.holdfast.server;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Redis or Valkey server of your own, on a free loopback port and in a temporary directory.
 *
 * <pre>{@code
 * try (LocalServer server = LocalServer.start("--appendonly", "yes", "--appendfsync", "always")) {
 *     write(server.url());
 *     server.kill();
 *     server.restart();
 *     read(server.url());
 * }
 * }</pre>
 *
 * <p>The program is the one that the environment variable {@code HOLDFAST_REDIS_SERVER} names, else the first {@code
 * redis-server} or {@code valkey-server} of version 7.0 or later on {@code PATH}. It saves nothing to disk unless told
 * to. A server that is still open when the JVM exits is closed then. All methods are thread-safe.
 */
public final class LocalServer implements AutoCloseable {
    static final String HOST = "127.0.0.1";

    private static final int PORT_ATTEMPTS = 20;
    private static final int[] PORTS = ThreadLocalRandom.current()
            .ints(10_000, 20_000)
            .distinct()
            .limit(5_000)
            .toArray();
    private static final AtomicInteger PORTS_USED = new AtomicInteger();
    private static final Duration CALL_TIMEOUT = Duration.ofSeconds(30);

    private final Path program;
    private final ServerSettings settings;
    private final Launch launch;
    private final Path directory;
    private final Thread closeAtExit = new Thread(this::close, "holdfast-local-server-exit");

    private volatile int port;
    private List<String> command = List.of();
    private @Nullable ServerProcess process;
    private boolean closed;

    private LocalServer(Path program, ServerSettings settings, Launch launch, Path directory) {
        this.program = program;
        this.settings = settings;
        this.launch = launch;
        this.directory = directory;
    }

    /**
     * Starts a server and returns once it takes commands.
     *
     * @param settings further arguments for the server, such as {@code "--maxmemory", "10mb"}
     * @throws IllegalArgumentException if they set the port, address, directory or log, or ask for a daemon
     * @throws LocalServerException if there is no server program, or it does not start
     */
    public static LocalServer start(String... settings) {
        return start(ServerSettings.of(settings));
    }

    /**
     * Starts a server that may have a password or use TLS, and returns once it takes commands.
     *
     * @throws LocalServerException if there is no server program, or it does not start
     */
    public static LocalServer start(ServerSettings settings) {
        return start(settings, Launch.FROM_ARGUMENTS);
    }

    static LocalServer start(ServerSettings settings, Launch launch) {
        return start(settings, launch, LocalServer::nextPort);
    }

    static LocalServer start(ServerSettings settings, Launch launch, IntSupplier ports) {
        LocalServer server = new LocalServer(ServerProgram.find(System.getenv()), settings, launch, createDirectory());
        try {
            Runtime.getRuntime().addShutdownHook(server.closeAtExit);
            server.launchOnFreePort(ports);
            return server;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** Returns the address to connect to, such as {@code redis://127.0.0.1:12345}. It never holds a password. */
    public String url() {
        return settings.scheme() + "://" + address();
    }

    /** Returns the port, which stays the same across restarts. */
    public int port() {
        return port;
    }

    /** Returns the directory that holds the server's data files and its {@code server.log}. */
    public Path directory() {
        return directory;
    }

    /**
     * Returns the id of the server's process, which a restart changes.
     *
     * @throws IllegalStateException if the server is not running
     */
    public synchronized long pid() {
        return running().pid();
    }

    /** Says whether the server's process is alive, frozen or not. */
    public synchronized boolean isRunning() {
        return process != null && process.isAlive();
    }

    /**
     * Sends one command as the default user, on a connection of its own.
     *
     * @return the values in the reply, with nested arrays flattened and a nil as the empty string
     * @throws LocalServerException if the server cannot be reached, answers with an error, or is silent for 30 seconds
     */
    public List<String> call(String... command) {
        try (Connection connection = connect(CALL_TIMEOUT)) {
            return connection.call(command);
        }
    }

    /** Kills the server with SIGKILL, so that it saves nothing, and waits for it to go. Does nothing if it is down. */
    public synchronized void kill() {
        if (process != null) {
            process.kill();
            process = null;
        }
    }

    /**
     * Starts the server again with the same port, directory and settings, after killing it if it still runs. Returns
     * once it has loaded its data and takes commands.
     *
     * @throws IllegalStateException if the server is closed
     * @throws LocalServerException if it does not start
     */
    public synchronized void restart() {
        kill();
        if (!launch()) {
            throw new LocalServerException("Another process took port " + port + " while the server was down.");
        }
    }

    /**
     * Suspends the server with SIGSTOP. Connections stay open and new ones are accepted, but nothing is answered.
     *
     * @throws IllegalStateException if the server is not running
     */
    public synchronized void freeze() {
        running().signal("STOP");
    }

    /**
     * Resumes a frozen server, which then serves whatever it was sent meanwhile.
     *
     * @throws IllegalStateException if the server is not running
     */
    public synchronized void thaw() {
        running().signal("CONT");
    }

    /** Kills the server, frozen or not, and deletes its directory. A second call does nothing. */
    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        kill();
        deleteDirectory();
        try {
            Runtime.getRuntime().removeShutdownHook(closeAtExit);
        } catch (IllegalStateException exiting) {
            // The JVM is already running its hooks, and ours has nothing left to do.
        }
    }

    String address() {
        return HOST + ":" + port;
    }

    ServerSettings settings() {
        return settings;
    }

    Connection connect(Duration timeout) {
        return new Connection(port, settings, timeout);
    }

    /** Lets the server's own bind decide, since a port that was probed first could be taken a moment later. */
    private synchronized void launchOnFreePort(IntSupplier ports) {
        for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
            port = ports.getAsInt();
            command = new ArrayList<>(List.of(program.toString()));
            command.addAll(launch.prepare(settings.toArguments(port), directory));
            if (launch()) {
                return;
            }
        }
        throw new LocalServerException("The server found its port taken " + PORT_ATTEMPTS + " times in a row.");
    }

    private boolean launch() {
        if (closed) {
            throw new IllegalStateException("The server is closed. Start a new one.");
        }

        process = new ServerProcess(command, directory);
        return process.awaitReady(launch.readyMessage());
    }

    private ServerProcess running() {
        if (process == null || !process.isAlive()) {
            throw new IllegalStateException("The server is not running.");
        }
        return process;
    }

    /**
     * Picks below the range that systems use for outgoing connections, so that none of those takes the port between a
     * kill and a restart. A cluster node's second port, 10,000 higher, is below that range too. A port's
     * turn comes again only after thousands of others, so that no other server of this JVM takes it either.
     */
    private static int nextPort() {
        return PORTS[Math.floorMod(PORTS_USED.getAndIncrement(), PORTS.length)];
    }

    private static Path createDirectory() {
        try {
            return Files.createTempDirectory("holdfast-server-");
        } catch (IOException e) {
            throw new LocalServerException("Cannot create a temporary directory for the server: " + e, e);
        }
    }

    private void deleteDirectory() {
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new LocalServerException("Cannot delete the server's directory, " + directory + ": " + e, e);
        }
    }
}
