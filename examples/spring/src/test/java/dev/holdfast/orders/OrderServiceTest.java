package dev.holdfast.orders;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.JobQueue;
import dev.holdfast.spring.QueueName;
import dev.holdfast.testkit.HoldfastKit;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.simple.JdbcClient;

@SpringBootTest(properties = "holdfast.testkit.enabled=true", webEnvironment = SpringBootTest.WebEnvironment.NONE)
class OrderServiceTest {
    @Autowired
    HoldfastKit kit;

    @Autowired
    Orders orders;

    @Autowired
    JdbcClient database;

    @Test
    void anOrderIsShippedOnceThoughItsJobIsDeliveredTwice() {
        kit.deliverTwice();
        orders.place(new Order("1", "Anchor"));

        assertThat(kit.runReady()).hasSize(2);
        assertThat(database.sql("SELECT order_id FROM shipments")
                        .query(String.class)
                        .list())
                .containsOnlyOnce("1");
    }

    @Test
    void anOrderThatRollsBackLeavesNoJob(@Autowired @QueueName("shipping") JobQueue<Order> shipping) {
        orders.place(new Order("2", "Rope"));
        assertThatThrownBy(() -> orders.place(new Order("2", "Chain"))).isInstanceOf(DuplicateKeyException.class);

        assertThat(kit.waiting(shipping)).containsExactly(new Order("2", "Rope"));
    }

    @Test
    void aCancelledOrderIsRefundedOnce(@Autowired @QueueName("refunds") JobQueue<String> refunds) {
        orders.place(new Order("3", "Sail"));
        orders.cancel("3");
        orders.cancel("3");

        assertThat(kit.waiting(refunds)).containsExactly("3");
    }

    @Test
    void aReportIsMadeEveryDay() {
        assertThat(kit.advance(Duration.ofDays(7))).hasSizeBetween(6, 8); // A week can have 167 or 169 hours.
    }
}
