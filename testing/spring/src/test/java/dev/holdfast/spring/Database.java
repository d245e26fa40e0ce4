package dev.holdfast.spring;

import com.zaxxer.hikari.HikariDataSource;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.annotation.EnableTransactionManagement;

/** A database whose pool, as many are set up, rolls back what is left uncommitted. */
@Configuration(proxyBeanMethods = false)
@EnableTransactionManagement
class Database {
    @Bean
    HikariDataSource dataSource() {
        HikariDataSource pool = new HikariDataSource();
        pool.setJdbcUrl("jdbc:h2:mem:" + UUID.randomUUID());
        pool.setConnectionInitSql("CREATE TABLE IF NOT EXISTS notes (text VARCHAR(100))");
        pool.setAutoCommit(false);
        pool.setMaximumPoolSize(5);
        return pool;
    }

    @Bean
    PlatformTransactionManager transactionManager(DataSource dataSource) {
        return new DataSourceTransactionManager(dataSource);
    }

    @Bean
    JdbcClient jdbc(DataSource dataSource) {
        return JdbcClient.create(dataSource);
    }

    static LocalContainerEntityManagerFactoryBean jpa(DataSource dataSource) {
        LocalContainerEntityManagerFactoryBean jpa = new LocalContainerEntityManagerFactoryBean();
        jpa.setDataSource(dataSource);
        jpa.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
        jpa.setPackagesToScan("dev.holdfast.nothing");
        return jpa;
    }

    static int rows(ApplicationContext context) {
        return JdbcClient.create(context.getBean(DataSource.class))
                .sql("SELECT COUNT(*) FROM holdfast_outbox")
                .query(Integer.class)
                .single();
    }

    static void note(JdbcClient jdbc, String text) {
        jdbc.sql("INSERT INTO notes VALUES (?)").param(text).update();
    }

    static List<String> notes(ApplicationContext context) {
        return context.getBean(JdbcClient.class)
                .sql("SELECT text FROM notes")
                .query(String.class)
                .list();
    }
}
