package dev.holdfast.orders;

import dev.holdfast.JobQueue;
import dev.holdfast.spring.QueueName;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Orders {
    private final JdbcClient database;
    private final JobQueue<Order> shipping;

    Orders(JdbcClient database, @QueueName("shipping") JobQueue<Order> shipping) {
        this.database = database;
        this.shipping = shipping;
    }

    /** The job is added if, and only if, the order commits. */
    @PostMapping("/orders")
    @Transactional
    void place(@RequestBody Order order) {
        shipping.enqueue(order);
        database.sql("INSERT INTO orders VALUES (:id, :item)")
                .paramSource(order)
                .update();
    }
}
