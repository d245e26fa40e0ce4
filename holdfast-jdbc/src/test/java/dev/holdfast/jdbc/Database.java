package dev.holdfast.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.testsupport.LocalDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The databases of the contract. Each is started when first used, and serves every test until the JVM exits. */
enum Database {
    POSTGRESQL,
    MARIADB,
    MYSQL,
    H2;

    private static final Map<Database, HikariDataSource> POOLS = new ConcurrentHashMap<>();
    private static final Map<Database, String> URLS = new ConcurrentHashMap<>();

    /** A fast run starts no database server. */
    static List<Database> underTest() {
        return Boolean.getBoolean("holdfast.test.fast") ? List.of(H2) : List.of(values());
    }

    HikariDataSource pool() {
        return POOLS.computeIfAbsent(this, database -> newPool(""));
    }

    /** Returns a pool that the caller must close, with further settings at the end of its URL. */
    HikariDataSource newPool(String settings) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(URLS.computeIfAbsent(this, Database::start) + settings);
        pool.setMinimumIdle(0);
        pool.setMaximumPoolSize(16);
        return pool;
    }

    private String start() {
        return switch (this) {
            case POSTGRESQL -> LocalDatabase.postgres("fsync=off").url();
            case MARIADB -> LocalDatabase.mariaDb().url();
            case MYSQL -> LocalDatabase.mySql().url();
            case H2 -> "jdbc:h2:mem:contract;DB_CLOSE_DELAY=-1;LOCK_TIMEOUT=60000";
        };
    }
}
