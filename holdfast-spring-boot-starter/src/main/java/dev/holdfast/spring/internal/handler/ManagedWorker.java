package dev.holdfast.spring.internal.handler;

import static java.util.Objects.requireNonNull;

import dev.holdfast.Holdfast;
import dev.holdfast.Worker;
import dev.holdfast.spring.internal.Handles;
import dev.holdfast.spring.internal.HoldfastProperties;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;

/**
 * The application's one worker. It starts when the application is ready. It stops claiming as soon as the context
 * begins to close, and holds the closing up until its jobs have ended, so that they still have every bean.
 */
public final class ManagedWorker implements SmartInitializingSingleton, SmartApplicationListener, SmartLifecycle {
    /** After the web server has drained and stopped, and before executors and connection factories stop. */
    private static final int PHASE = DEFAULT_PHASE - 4096;

    private final Holdfast holdfast;
    private final Handles handles;
    private final HoldfastProperties properties;
    private final ConfigurableApplicationContext context;
    private List<HandlerMethod> handlers = List.of();
    private @Nullable DeclaredSchedules schedules;
    private boolean ready;
    private volatile boolean running;
    private volatile @Nullable Worker worker;

    ManagedWorker(
            Holdfast holdfast, Handles handles, HoldfastProperties properties, ConfigurableApplicationContext context) {
        this.holdfast = holdfast;
        this.handles = handles;
        this.properties = properties;
        this.context = context;
    }

    /** Returns the worker, once one has been started. */
    public Optional<Worker> worker() {
        return Optional.ofNullable(worker);
    }

    @Override
    public void afterSingletonsInstantiated() {
        // A bad setting, or a server that would refuse every job, must stop the application before its runners have
        // run.
        withSettings();
        holdfast.checkServers();
        handlers = HandlerMethods.find(context, handles, properties.worker().retry());
        schedules = new DeclaredSchedules(handlers, properties.schedules(), new Attributes(context.getEnvironment()));
    }

    @Override
    public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
        return type == ApplicationReadyEvent.class || type == ContextClosedEvent.class;
    }

    /** A child context's events come here too. */
    @Override
    public void onApplicationEvent(ApplicationEvent event) {
        if (event instanceof ApplicationReadyEvent) {
            becomeReady();
        } else if (context.equals(event.getSource())) {
            // The jobs' grace then runs beside the web server's, and not after it.
            worker().ifPresent(started -> new Thread(started::close, "holdfast-closer").start());
        }
    }

    private synchronized void becomeReady() {
        if (!ready) {
            ready = true;
            if (running) {
                startWorker();
            }
        }
    }

    /** Only a context that is started again, as a paused test context is, is ready by now. */
    @Override
    public synchronized void start() {
        running = true;
        if (ready) {
            startWorker();
        }
    }

    private void startWorker() {
        requireNonNull(schedules).store(handles);
        if (!properties.worker().enabled() || handlers.isEmpty()) {
            return;
        }
        Worker.Builder builder = withSettings();
        handlers.forEach(handler -> HandlerMethods.blaming(handler.method(), () -> handler.addTo(builder, handles)));
        worker = builder.start();
    }

    private Worker.Builder withSettings() {
        HoldfastProperties.Worker settings = properties.worker();
        Worker.Builder builder = holdfast.worker()
                .lease(settings.lease())
                .claimAhead(settings.claimAhead())
                .shutdownGrace(settings.shutdownGrace())
                .shutdownHook(false);
        // One that is set caps the handlers' own, so the default is left to the worker.
        if (settings.concurrency() != null) {
            builder.concurrency(settings.concurrency());
        }
        if (settings.timeout() != null) {
            builder.timeout(settings.timeout());
        }
        if (settings.strictOrder()) {
            builder.strictOrder();
        }
        return builder;
    }

    /** It blocks, since Spring would give up on a callback after its own timeout, and close the DataSource. */
    @Override
    public synchronized void stop() {
        running = false;
        requireNonNull(schedules).withdraw();
        worker().ifPresent(Worker::close);
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
