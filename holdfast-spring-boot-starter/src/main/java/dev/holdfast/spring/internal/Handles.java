package dev.holdfast.spring.internal;

import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import dev.holdfast.spring.QueueName;
import dev.holdfast.spring.TopicName;
import java.lang.annotation.Annotation;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.context.ApplicationContext;
import org.springframework.core.ResolvableType;
import org.springframework.util.ClassUtils;

/** Makes the handles of queues and topics, with the codec of their type and the options of their beans. */
public final class Handles {
    private final Holdfast holdfast;
    private final Map<String, QueueOptions> queueOptions;
    private final Map<String, TopicOptions> topicOptions;

    Handles(Holdfast holdfast, ApplicationContext context) {
        this.holdfast = holdfast;
        this.queueOptions = byName(context, QueueOptions.class, QueueName.class, QueueName::value);
        this.topicOptions = byName(context, TopicOptions.class, TopicName.class, TopicName::value);
    }

    private static <O, A extends Annotation> Map<String, O> byName(
            ApplicationContext context, Class<O> type, Class<A> annotation, Function<A, String> nameOf) {
        Map<String, O> all = new HashMap<>();
        context.getBeansOfType(type).forEach((bean, options) -> {
            A found = context.findAnnotationOnBean(bean, annotation);
            if (found != null) {
                String name = context.getEnvironment().resolveRequiredPlaceholders(nameOf.apply(found));
                if (all.put(name, options) != null) {
                    throw new IllegalStateException("The bean '%s' is a second %s for '%s'. Keep one."
                            .formatted(bean, type.getSimpleName(), name));
                }
            }
        });
        return all;
    }

    /** Returns the codec of a type that is known only by reflection. */
    @SuppressWarnings("unchecked") // Its payloads come from and go to the parameter that has this type.
    public Codec<Object> codec(ResolvableType type) {
        ResolvableType known = withoutVariables(type);
        return (Codec<Object>)
                (known.hasGenerics()
                        ? holdfast.codecForGeneric(known.getType())
                        : holdfast.codecFor(ClassUtils.resolvePrimitiveIfNecessary(known.toClass())));
    }

    /** A codec sees only the type, and not the subclass that gives its variables their values. */
    private static ResolvableType withoutVariables(ResolvableType type) {
        Class<?> raw = type.resolve();
        if (raw == null) {
            throw new IllegalArgumentException("The type of the payloads is not known. Write it out, as in <Email>.");
        }
        ResolvableType[] arguments =
                Stream.of(type.getGenerics()).map(Handles::withoutVariables).toArray(ResolvableType[]::new);
        return arguments.length == 0
                ? ResolvableType.forClass(raw)
                : ResolvableType.forClassWithGenerics(raw, arguments);
    }

    private QueueOptions optionsOf(String queue) {
        return queueOptions.getOrDefault(queue, QueueOptions.defaults());
    }

    public <T> JobQueue<T> queue(String name, Codec<T> codec) {
        return holdfast.queue(name, codec, optionsOf(name));
    }

    public <T> JobQueue<T> queue(String name, Codec<T> codec, PlainKeys keys) {
        if (optionsOf(name).from().isPresent()) {
            throw new IllegalArgumentException(
                    "Both it and the QueueOptions bean of '%s' name plain keys. Name them in one place."
                            .formatted(name));
        }
        return holdfast.queue(name, codec, optionsOf(name).from(keys));
    }

    public <T> Topic<T> topic(String name, Codec<T> codec) {
        return holdfast.topic(name, codec, topicOptions.getOrDefault(name, TopicOptions.defaults()));
    }
}
