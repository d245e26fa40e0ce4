package dev.holdfast.orders;

import dev.holdfast.QueueOptions;
import dev.holdfast.spring.QueueName;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

/** Takes orders at {@code POST /orders}, and ships them in the background. */
@SpringBootApplication
public class OrderService {
    public static void main(String[] args) {
        SpringApplication.run(OrderService.class, args);
    }

    @Bean
    @QueueName("shipping")
    QueueOptions shippingOptions() {
        return QueueOptions.defaults().maxLength(100_000);
    }
}
