package dev.holdfast.orders;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.hook.HandlerCall;
import dev.holdfast.hook.Interceptor;
import dev.holdfast.server.LocalServer;
import dev.holdfast.testsupport.LocalDatabase;
import java.util.Arrays;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Prints how long the order service's jobs take from the call that commits them to their start, one order at a time and
 * on default settings. It is a measurement, so its name keeps it out of the suite:
 *
 * <pre>mvn -q test -pl examples/spring -am -Dtest=CommitToStart -Dsurefire.failIfNoSpecifiedTests=false</pre>
 */
class CommitToStart {
    private static final int WARM_UP = 100;
    private static final int ORDERS = 300;

    /** Reports when a run began, once it has ended, so that the next order finds the service idle. */
    private static final class Starts implements Interceptor {
        private final BlockingQueue<Long> nanos = new LinkedBlockingQueue<>();

        @Override
        public void around(HandlerCall call) throws Exception {
            long start = System.nanoTime();
            call.proceed();
            nanos.add(start);
        }
    }

    @ParameterizedTest
    @EnumSource
    void measure(Server server) throws InterruptedException {
        Starts starts = new Starts();
        try (LocalDatabase database = server.start();
                LocalServer redis = LocalServer.start();
                ConfigurableApplicationContext service = new SpringApplicationBuilder(OrderService.class)
                        .web(WebApplicationType.NONE)
                        .initializers(context -> context.getBeanFactory().registerSingleton("starts", starts))
                        .run(
                                "--holdfast.url=" + redis.url(),
                                "--spring.datasource.url=" + database.url(),
                                "--spring.main.banner-mode=off",
                                "--logging.level.root=warn")) {
            Orders orders = service.getBean(Orders.class);
            TransactionTemplate transaction = service.getBean(TransactionTemplate.class);
            double[] millis = new double[WARM_UP + ORDERS];
            for (int i = 0; i < millis.length; i++) {
                Order order = new Order(Integer.toString(i), "Anchor");
                long committing = transaction.execute(status -> {
                    orders.place(order);
                    return System.nanoTime();
                });
                Long start = starts.nanos.poll(1, TimeUnit.MINUTES);
                assertThat(start).as("the start of " + order).isNotNull();
                millis[i] = (start - committing) / 1e6;
            }
            double[] sorted = Arrays.stream(millis).skip(WARM_UP).sorted().toArray();
            System.out.printf(
                    "%s, %d orders, commit to start: median %.1f ms, 99th percentile %.1f ms%n",
                    server, ORDERS, sorted[ORDERS / 2], sorted[ORDERS * 99 / 100]);
        }
    }
}
