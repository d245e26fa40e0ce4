package dev.holdfast.spring.internal.inject;

import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.spring.QueueName;
import dev.holdfast.spring.TopicName;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;

/** Tells whether an application asks for a queue or a topic by {@link QueueName} or {@link TopicName}. */
final class InjectionPoints {
    private InjectionPoints() {}

    /** Spring knows of the beans that it has made. A lazy bean is known by its declaration. */
    static boolean exist(ConfigurableListableBeanFactory beans) {
        return beans.getDependentBeans(InjectionConfiguration.QUEUE).length > 0
                || beans.getDependentBeans(InjectionConfiguration.TOPIC).length > 0
                || Stream.of(beans.getBeanDefinitionNames())
                        .anyMatch(name -> !beans.containsSingleton(name) && declaresOne(beans, name));
    }

    private static boolean declaresOne(ConfigurableListableBeanFactory beans, String name) {
        try {
            Class<?> type = beans.getType(name, false);
            Method factory = beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
                    ? definition.getResolvedFactoryMethod()
                    : null;
            return (factory != null && takesOne(factory)) || declaresOne(type);
        } catch (NoClassDefFoundError optionalLibrary) {
            return false;
        }
    }

    private static boolean declaresOne(@Nullable Class<?> type) {
        return type != null
                && (Stream.of(type.getDeclaredFields()).anyMatch(InjectionPoints::isNamed)
                        || Stream.of(type.getDeclaredConstructors()).anyMatch(InjectionPoints::takesOne)
                        || Stream.of(type.getDeclaredMethods()).anyMatch(InjectionPoints::takesOne)
                        || declaresOne(type.getSuperclass()));
    }

    private static boolean takesOne(Executable code) {
        return Stream.of(code.getParameters())
                .filter(parameter -> parameter.getType() == JobQueue.class || parameter.getType() == Topic.class)
                .anyMatch(parameter -> isNamed(parameter) || isNamed(code));
    }

    private static boolean isNamed(AnnotatedElement element) {
        return element.isAnnotationPresent(QueueName.class) || element.isAnnotationPresent(TopicName.class);
    }
}
