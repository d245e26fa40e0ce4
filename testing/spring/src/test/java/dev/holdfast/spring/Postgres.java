package dev.holdfast.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.holdfast.testsupport.LocalDatabase;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** One shared PostgreSQL, in which each test has a schema of its own. */
final class Postgres {
    private static final LocalDatabase SERVER = LocalDatabase.postgres("fsync=off");
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    private Postgres() {}

    static String newSchema() {
        String schema = "s" + SCHEMAS.incrementAndGet();
        execute("CREATE SCHEMA " + schema);
        return schema;
    }

    static void execute(String sql) {
        new JdbcTemplate(new DriverManagerDataSource(SERVER.url())).execute(sql);
    }

    static HikariDataSource pool(String schema) {
        return pool(schema, "holdfast");
    }

    /** The pool is in auto-commit mode, as Boot's is. */
    static HikariDataSource pool(String schema, String user) {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl(SERVER.url().replace("user=holdfast", "user=" + user) + "&currentSchema=" + schema);
        pool.setMaximumPoolSize(4);
        pool.setMinimumIdle(0);
        return pool;
    }
}
