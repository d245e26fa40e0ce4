package dev.holdfast.orders;

import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.JobSchedule;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class Shipping {
    private static final Logger LOG = LoggerFactory.getLogger(Shipping.class);

    private final JdbcClient database;

    Shipping(JdbcClient database) {
        this.database = database;
    }

    /**
     * A job that is delivered again finds its record in the inbox, and is skipped. Each running job holds one of the
     * pool's ten connections.
     */
    @JobHandler(queue = "shipping", once = true, concurrency = "4")
    void ship(Order order) throws InterruptedException {
        Thread.sleep(50); // Stands for the time that a warehouse takes to answer.
        database.sql("INSERT INTO shipments VALUES (:id)").paramSource(order).update();
        LOG.info("Shipping {}.", order);
    }

    @JobHandler(queue = "reports")
    @JobSchedule(cron = "0 6 * * *", zone = "Europe/Paris")
    void report() {
        long shipped =
                database.sql("SELECT COUNT(*) FROM shipments").query(Long.class).single();
        LOG.info("{} orders have been shipped.", shipped);
    }
}
