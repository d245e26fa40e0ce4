package dev.holdfast.spring.internal.handler;

import dev.holdfast.SourceId;
import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.JobSchedule;
import dev.holdfast.spring.internal.Handles;
import dev.holdfast.spring.internal.HoldfastProperties;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationAwareOrderComparator;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.core.annotation.Order;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the {@link JobHandler} methods of all beans. A lazy one is known only by its declared type. */
final class HandlerMethods {
    private HandlerMethods() {}

    /** Returns them by their {@link Order}. */
    static List<HandlerMethod> find(
            ConfigurableApplicationContext context, Handles handles, HoldfastProperties.Retry retry) {
        ConfigurableListableBeanFactory beans = context.getBeanFactory();
        Map<SourceId, HandlerMethod> bySource = new LinkedHashMap<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type = typeOf(beans, name);
            if (type == null) {
                continue;
            }
            for (Method method : annotatedMethods(type)) {
                HandlerMethod found = blaming(method, () -> {
                    if (!AnnotatedElementUtils.hasAnnotation(method, JobHandler.class)) {
                        throw new IllegalArgumentException("It has a @JobSchedule, so it needs a @JobHandler too.");
                    }
                    return new HandlerMethod(context, name, type, method, handles, retry);
                });
                HandlerMethod other = bySource.put(found.origin().id(), found);
                if (other != null) {
                    throw new IllegalStateException("Both %s and %s handle '%s'. Keep one, or give each its own source."
                            .formatted(other, found, found.origin().id()));
                }
            }
        }
        return bySource.values().stream()
                .sorted(Comparator.comparing(HandlerMethod::method, AnnotationAwareOrderComparator.INSTANCE))
                .toList();
    }

    /** Runs a step for a method, and puts the method's name on any failure. */
    static <T> T blaming(Method method, Supplier<T> step) {
        try {
            return step.get();
        } catch (RuntimeException e) {
            throw new IllegalStateException(
                    "The handler " + ClassUtils.getQualifiedMethodName(method) + " cannot be used. " + e.getMessage(),
                    e);
        }
    }

    /** A scoped bean is defined twice: as a proxy, which is to be called, and as a target, which has the methods. */
    private static @Nullable Class<?> typeOf(ConfigurableListableBeanFactory beans, String name) {
        if (ScopedProxyUtils.isScopedTarget(name)) {
            return null;
        }
        String target = ScopedProxyUtils.getTargetBeanName(name);
        Class<?> type = AutoProxyUtils.determineTargetClass(beans, beans.containsBean(target) ? target : name);
        return type == null ? null : ClassUtils.getUserClass(type);
    }

    private static Set<Method> annotatedMethods(Class<?> type) {
        // Spring's own beans are many, and name optional classes that may be missing.
        if (type.getName().startsWith("org.springframework.")
                || !AnnotationUtils.isCandidateClass(type, JobHandler.class)) {
            return Set.of();
        }
        try {
            return MethodIntrospector.selectMethods(type, (ReflectionUtils.MethodFilter)
                    method -> AnnotatedElementUtils.hasAnnotation(method, JobHandler.class)
                            || !AnnotatedElementUtils.findMergedRepeatableAnnotations(method, JobSchedule.class)
                                    .isEmpty());
        } catch (IllegalStateException e) {
            LoggerFactory.getLogger(HandlerMethods.class).debug("The methods of {} cannot be read.", type, e);
            return Set.of();
        }
    }
}
