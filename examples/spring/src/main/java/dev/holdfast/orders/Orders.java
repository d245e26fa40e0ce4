package dev.holdfast.orders;

import dev.holdfast.JobQueue;
import dev.holdfast.spring.QueueName;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
class Orders {
    private final JdbcClient database;
    private final JobQueue<Order> shipping;
    private final ApplicationEventPublisher events;

    Orders(JdbcClient database, @QueueName("shipping") JobQueue<Order> shipping, ApplicationEventPublisher events) {
        this.database = database;
        this.shipping = shipping;
        this.events = events;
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

    @DeleteMapping("/orders/{id}")
    @Transactional
    void cancel(@PathVariable String id) {
        if (database.sql("DELETE FROM orders WHERE id = ?").param(id).update() > 0) {
            events.publishEvent(new OrderCancelled(id));
        }
    }
}
