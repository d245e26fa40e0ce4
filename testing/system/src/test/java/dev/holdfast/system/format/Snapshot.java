package dev.holdfast.system.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;

/** The contents of a server and of an H2 database, as files in one folder. */
record Snapshot(Path folder) {

    /** Returns each key and its {@code DUMP}, as one line. Times to live are left out. */
    static List<String> keysOf(String url) {
        return withRedis(
                url,
                redis -> redis.keys("*").stream()
                        .sorted()
                        .map(key -> key + " " + Base64.getEncoder().encodeToString(redis.dump(key)))
                        .toList());
    }

    void save(String url, Connection database) throws IOException, SQLException {
        List<String> statements = new ArrayList<>();
        try (Statement sql = database.createStatement();
                ResultSet script = sql.executeQuery("SCRIPT SIMPLE COLUMNS NOPASSWORDS NOSETTINGS NOVERSION")) {
            while (script.next()) {
                statements.add(script.getString(1));
            }
        }
        Files.createDirectories(folder);
        Files.write(folder.resolve("redis.txt"), keysOf(url), UTF_8);
        Files.write(folder.resolve("h2.sql"), statements, UTF_8);
    }

    void restore(String url, Connection database) throws IOException, SQLException {
        List<String> lines = Files.readAllLines(folder.resolve("redis.txt"), UTF_8);
        withRedis(
                url,
                redis -> lines.stream()
                        .map(line -> line.split(" ", 2))
                        .map(line ->
                                redis.restore(line[0], 0, Base64.getDecoder().decode(line[1])))
                        .toList());
        try (Statement sql = database.createStatement()) {
            sql.execute(Files.readString(folder.resolve("h2.sql")));
        }
    }

    private static <R> R withRedis(String url, Function<RedisCommands<String, String>, R> use) {
        try (RedisClient client = RedisClient.create(url)) {
            return use.apply(client.connect().sync());
        }
    }
}
