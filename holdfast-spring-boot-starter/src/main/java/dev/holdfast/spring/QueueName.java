package dev.holdfast.spring;

import dev.holdfast.Enqueued;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.beans.factory.annotation.Qualifier;

/**
 * On a field or parameter of type {@link JobQueue}, names the queue to inject. On a {@code @Bean} method that returns
 * {@link QueueOptions}, names the queue that gets them.
 *
 * <p>Inside a transaction, an injected queue writes a job to the outbox, so that it is added if and only if the
 * transaction commits. It answers {@link Enqueued#deferred()}, which has no id. In a writing transaction that the
 * outbox cannot join, it throws an {@link IllegalStateException}. A queue from {@link Holdfast} itself never waits.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER, ElementType.METHOD})
@Qualifier("holdfastQueue")
public @interface QueueName {

    /** The name, which may hold {@code ${placeholders}}. */
    String value();
}
