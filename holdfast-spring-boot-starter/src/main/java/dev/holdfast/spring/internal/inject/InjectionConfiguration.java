package dev.holdfast.spring.internal.inject;

import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.internal.client.ClientInternals;
import dev.holdfast.spring.QueueName;
import dev.holdfast.spring.TopicName;
import dev.holdfast.spring.internal.Handles;
import dev.holdfast.spring.internal.HoldfastProperties;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Makes a queue or a topic for each place that asks for one by {@link QueueName} or {@link TopicName}. */
@Configuration(proxyBeanMethods = false)
public final class InjectionConfiguration {
    static final String QUEUE = "holdfastQueue";
    static final String TOPIC = "holdfastTopic";

    private final Handles handles;
    private final Environment environment;
    private final @Nullable Deferral deferral;

    InjectionConfiguration(Holdfast holdfast, Handles handles, OutboxLookup outboxes, ApplicationContext context) {
        this.handles = handles;
        this.environment = context.getEnvironment();
        this.deferral = ClassUtils.isPresent(Deferral.NEEDS, context.getClassLoader())
                ? new Deferral(ClientInternals.of(holdfast), outboxes)
                : null;
    }

    @Bean
    static OutboxLookup holdfastOutboxLookup(ConfigurableListableBeanFactory beans, HoldfastProperties properties) {
        return new OutboxLookup(beans, properties);
    }

    @Bean
    @ConditionalOnClass(name = Deferral.NEEDS)
    static BeanPostProcessor holdfastListenerCalls() {
        return new ListenerCalls();
    }

    @Bean(name = QUEUE, defaultCandidate = false)
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    <T> JobQueue<T> holdfastQueue(InjectionPoint point) {
        JobQueue<T> queue = handles.queue(name(point, QueueName.class, QueueName::value), codec(point));
        return deferral == null ? queue : new TransactionalQueue<>(queue, deferral);
    }

    @Bean(name = TOPIC, defaultCandidate = false)
    @Scope(BeanDefinition.SCOPE_PROTOTYPE)
    <T> Topic<T> holdfastTopic(InjectionPoint point) {
        Topic<T> topic = handles.topic(name(point, TopicName.class, TopicName::value), codec(point));
        return deferral == null ? topic : new TransactionalTopic<>(topic, deferral);
    }

    private <A extends Annotation> String name(InjectionPoint point, Class<A> type, Function<A, String> value) {
        A annotation = point.getAnnotation(type);
        if (annotation == null && point.getAnnotatedElement() instanceof Method setter) {
            annotation = setter.getAnnotation(type);
        }
        if (annotation == null) {
            throw new IllegalStateException("The " + point + " needs a @" + type.getSimpleName() + ".");
        }
        return environment.resolveRequiredPlaceholders(value.apply(annotation));
    }

    @SuppressWarnings("unchecked") // T is the type argument that is read here.
    private <T> Codec<T> codec(InjectionPoint point) {
        return (Codec<T>)
                handles.codec(((DependencyDescriptor) point).getResolvableType().getGeneric());
    }
}
