package dev.holdfast.spring.internal.handler;

import dev.holdfast.Handler;
import java.lang.reflect.Method;
import java.util.function.UnaryOperator;

/** The inbox, as far as handler methods need it. They work without Spring's JDBC library. */
public interface TransactionalInbox {

    /**
     * Returns what puts a method's handler in a transaction, which records each job and skips one that is recorded.
     *
     * @throws IllegalArgumentException if the method's changes would not commit together with its record
     */
    UnaryOperator<Handler<Object>> once(String effect, Method method, Class<?> beanType);
}
