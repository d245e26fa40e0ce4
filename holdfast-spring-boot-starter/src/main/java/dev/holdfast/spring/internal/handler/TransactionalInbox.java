package dev.holdfast.spring.internal.handler;

import dev.holdfast.Handler;
import java.lang.reflect.Method;

/** The inbox, as far as handler methods need it. They work without Spring's JDBC library. */
public interface TransactionalInbox {

    /** Throws an {@link IllegalArgumentException} if the method's changes would not commit together with its record. */
    void checkJoins(Method method, Class<?> beanType);

    /** Returns a handler that runs in a transaction, which records each job and skips one that is recorded. */
    <T> Handler<T> once(String effect, Handler<T> handler);
}
