package dev.holdfast.spring.internal.inject;

import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.AopUtils;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.annotation.AnnotationMatchingPointcut;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.transaction.event.TransactionalEventListener;

/**
 * Tells whether a thread runs a {@link TransactionalEventListener} that its proxy has taken out of the transaction, as
 * {@code @Async} does. Spring only logs what such a listener throws, so nobody would hear that its enqueue had failed.
 */
public final class ListenerCalls implements BeanPostProcessor {
    private static final ThreadLocal<Boolean> RUNNING = ThreadLocal.withInitial(() -> false);
    private static final DefaultPointcutAdvisor NOTING = new DefaultPointcutAdvisor(
            new AnnotationMatchingPointcut(null, TransactionalEventListener.class, true),
            (MethodInterceptor) ListenerCalls::note);

    public static boolean inProgress() {
        return RUNNING.get();
    }

    /** The advice goes last, so that it runs on the listener's own thread. */
    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        if (bean instanceof Advised proxy
                && !proxy.isFrozen()
                && AopUtils.canApply(NOTING.getPointcut(), AopUtils.getTargetClass(bean))) {
            proxy.addAdvisor(NOTING);
        }
        return bean;
    }

    private static @Nullable Object note(MethodInvocation call) throws Throwable {
        boolean outer = RUNNING.get();
        RUNNING.set(true);
        try {
            return call.proceed();
        } finally {
            RUNNING.set(outer);
        }
    }
}
