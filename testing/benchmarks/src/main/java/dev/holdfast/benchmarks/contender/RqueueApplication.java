package dev.holdfast.benchmarks.contender;

import static java.util.Objects.requireNonNull;

import com.github.sonus21.rqueue.annotation.RqueueListener;
import com.github.sonus21.rqueue.config.RqueueConfig;
import com.github.sonus21.rqueue.config.RqueueListenerBaseConfig;
import com.github.sonus21.rqueue.config.SimpleRqueueListenerContainerFactory;
import com.github.sonus21.rqueue.core.RqueueMessageEnqueuer;
import com.github.sonus21.rqueue.core.RqueueMessageManager;
import com.github.sonus21.rqueue.core.RqueueMessageTemplate;
import com.github.sonus21.rqueue.core.impl.RqueueMessageEnqueuerImpl;
import com.github.sonus21.rqueue.core.impl.RqueueMessageManagerImpl;
import com.github.sonus21.rqueue.listener.RqueueMessageHandler;
import com.github.sonus21.rqueue.listener.RqueueMessageListenerContainer;
import java.util.Map;
import java.util.function.Consumer;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.task.support.TaskExecutorAdapter;
import org.springframework.data.redis.core.StringRedisTemplate;

/** A Spring application with one Rqueue listener, tuned for speed. The visibility timeout stays on. */
final class RqueueApplication implements AutoCloseable {
    private static final String QUEUE = "bench";

    /** Rqueue sleeps this long whenever the queue is empty or every thread is busy. */
    private static final int POLL_MILLIS = 1;

    /** No record of each run, no statistics, no dashboard, and nothing kept of a finished job. */
    private static final Map<String, Object> LEAN = Map.of(
            "rqueue.job.enabled", "false",
            "rqueue.message.durability.in-terminal-state", "0",
            "rqueue.web.enable", "false",
            "rqueue.web.collect.listener.stats", "false",
            "rqueue.latest.version.check.enabled", "false");

    private final AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
    private final HandlerThreads threads = new HandlerThreads();
    private final Listener listener = new Listener();
    private final SpringConnections connections;
    private final RqueueMessageEnqueuer enqueuer;
    private final StringRedisTemplate redis;

    RqueueApplication(String url, int concurrency) {
        connections = new SpringConnections(url, concurrency);
        redis = new StringRedisTemplate(connections.factory());

        SimpleRqueueListenerContainerFactory settings = new SimpleRqueueListenerContainerFactory();
        settings.setRedisConnectionFactory(connections.factory());
        settings.setTaskExecutor(new TaskExecutorAdapter(threads.executor()));
        settings.setPollingInterval(POLL_MILLIS);
        settings.setAutoStartup(false);

        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("lean", LEAN));
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("run", Map.of("concurrency", Integer.toString(concurrency))));
        context.registerBean(SimpleRqueueListenerContainerFactory.class, () -> settings);
        context.registerBean(Listener.class, () -> listener);
        context.register(Wiring.class);
        context.refresh();
        enqueuer = context.getBean(RqueueMessageEnqueuer.class);
    }

    void add(String payload) {
        enqueuer.enqueue(QUEUE, new Message(payload));
    }

    void work(Consumer<String> handler) {
        listener.handler = handler;
        context.getBean(RqueueMessageListenerContainer.class).start();
    }

    /** Returns how many jobs are waiting or running. */
    long unfinished() {
        RqueueConfig keys = context.getBean(RqueueConfig.class);
        return requireNonNull(redis.opsForList().size(keys.getQueueName(QUEUE)))
                + requireNonNull(redis.opsForZSet().size(keys.getProcessingQueueName(QUEUE)));
    }

    @Override
    public void close() {
        try (connections;
                threads) {
            context.close();
        }
    }

    /** A listener that takes a bare string would be given Rqueue's envelope. */
    public record Message(String payload) {}

    /** Hands each job to the run's handler. */
    public static final class Listener {
        private volatile Consumer<String> handler = payload -> {};

        @RqueueListener(value = QUEUE, concurrency = "${concurrency}", batchSize = "${concurrency}")
        public void handle(Message message) {
            handler.accept(message.payload());
        }
    }

    /** The beans that Rqueue's starter would add, without Spring Boot and the dashboard's routes. */
    @Configuration
    @ComponentScan({"com.github.sonus21.rqueue.web.service", "com.github.sonus21.rqueue.dao"})
    static class Wiring extends RqueueListenerBaseConfig {
        @Bean
        RqueueMessageHandler rqueueMessageHandler() {
            return simpleRqueueListenerContainerFactory.getRqueueMessageHandler(getMessageConverterProvider());
        }

        @Bean
        @DependsOn("rqueueConfig")
        RqueueMessageListenerContainer container(RqueueMessageHandler handler) {
            simpleRqueueListenerContainerFactory.setRqueueMessageHandler(handler);
            return simpleRqueueListenerContainerFactory.createMessageListenerContainer();
        }

        @Bean
        RqueueMessageTemplate template(RqueueConfig config) {
            return getMessageTemplate(config);
        }

        @Bean
        RqueueMessageManager manager(RqueueMessageHandler handler, RqueueMessageTemplate template) {
            return new RqueueMessageManagerImpl(template, handler.getMessageConverter(), null);
        }

        @Bean
        RqueueMessageEnqueuer enqueuer(RqueueMessageHandler handler, RqueueMessageTemplate template) {
            return new RqueueMessageEnqueuerImpl(template, handler.getMessageConverter(), null);
        }
    }
}
