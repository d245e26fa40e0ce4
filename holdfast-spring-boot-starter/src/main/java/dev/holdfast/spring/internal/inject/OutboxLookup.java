package dev.holdfast.spring.internal.inject;

import dev.holdfast.spring.internal.HoldfastProperties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Decides whether the application has an outbox, and when that is set up. It is made once all other beans are, so that
 * a bean which has a queue injected does not thereby depend on the database. An earlier enqueue makes it sooner.
 */
final class OutboxLookup implements SmartInitializingSingleton {
    private final ConfigurableListableBeanFactory beans;
    private final boolean demanded;
    private final boolean wanted;
    private final SingletonSupplier<Boolean> hasDataSource;
    private volatile @Nullable TransactionalOutbox outbox;

    OutboxLookup(ConfigurableListableBeanFactory beans, HoldfastProperties properties) {
        this.beans = beans;
        this.demanded = Boolean.TRUE.equals(properties.outbox().enabled());
        // Under the test kit, jobs go to Redis at the commit, so that a test need not wait for the relay.
        this.wanted = !properties.outbox().isOff() && !properties.testkit().enabled();
        this.hasDataSource = SingletonSupplier.of(() -> beans.getBeanNamesForType(DataSource.class).length > 0);
    }

    /** The relay must run from the start, since an earlier process may have left rows. */
    @Override
    public void afterSingletonsInstantiated() {
        if (demanded) {
            beans.getBean(TransactionalOutbox.class);
        } else if (wanted && hasDataSource.obtain() && InjectionPoints.exist(beans)) {
            find();
        }
    }

    /** Returns whether jobs that are enqueued in a writing transaction must be rows. */
    boolean isWanted() {
        return wanted;
    }

    /** Returns null if the application has no database for an outbox. */
    @Nullable
    TransactionalOutbox find() {
        if (outbox == null && hasDataSource.obtain()) {
            outbox = beans.getBeanProvider(TransactionalOutbox.class).getIfAvailable();
        }
        return outbox;
    }
}
