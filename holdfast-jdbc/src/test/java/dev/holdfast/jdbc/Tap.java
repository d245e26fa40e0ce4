package dev.holdfast.jdbc;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.sql.DataSource;

/** Lets a test step in at a chosen call on a real connection. */
final class Tap {
    interface Action {
        void run(Connection connection) throws Exception;
    }

    private Tap() {}

    /** Acts just before the first statement that holds some text. */
    static DataSource before(DataSource real, String sql, Action action) {
        AtomicBoolean armed = new AtomicBoolean(true);
        return tap(real, connection -> (proxy, method, arguments) -> {
            if (prepares(method, arguments, sql) && armed.getAndSet(false)) {
                action.run(connection);
            }
            return call(connection, method, arguments);
        });
    }

    /** Acts just after the first commit that follows a statement that holds some text. */
    static DataSource afterCommitOf(DataSource real, String sql, Action action) {
        AtomicBoolean seen = new AtomicBoolean();
        AtomicBoolean armed = new AtomicBoolean(true);
        return tap(real, connection -> (proxy, method, arguments) -> {
            seen.compareAndSet(false, prepares(method, arguments, sql));
            Object result = call(connection, method, arguments);
            if (method.getName().equals("commit") && seen.get() && armed.getAndSet(false)) {
                action.run(connection);
            }
            return result;
        });
    }

    /** Acts on every connection as it is handed out. */
    static DataSource whenBorrowing(DataSource real, Action action) {
        return proxy(DataSource.class, (proxy, method, arguments) -> {
            Object result = call(real, method, arguments);
            if (result instanceof Connection connection) {
                action.run(connection);
            }
            return result;
        });
    }

    private static boolean prepares(Method method, Object[] arguments, String sql) {
        return method.getName().equals("prepareStatement") && ((String) arguments[0]).contains(sql);
    }

    private static DataSource tap(DataSource real, Function<Connection, InvocationHandler> tap) {
        return proxy(DataSource.class, (proxy, method, arguments) -> {
            Object result = call(real, method, arguments);
            return result instanceof Connection connection ? proxy(Connection.class, tap.apply(connection)) : result;
        });
    }

    private static <T> T proxy(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(Tap.class.getClassLoader(), new Class<?>[] {type}, handler));
    }

    private static Object call(Object target, Method method, Object[] arguments) throws Throwable {
        try {
            return method.invoke(target, arguments);
        } catch (InvocationTargetException e) {
            throw e.getCause();
        }
    }
}
