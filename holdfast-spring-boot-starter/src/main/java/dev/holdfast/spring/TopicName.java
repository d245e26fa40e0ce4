package dev.holdfast.spring;

import dev.holdfast.Topic;
import dev.holdfast.TopicOptions;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.beans.factory.annotation.Qualifier;

/** As {@link QueueName}, for a {@link Topic} and its {@link TopicOptions}. */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.FIELD, ElementType.PARAMETER, ElementType.METHOD})
@Qualifier("holdfastTopic")
public @interface TopicName {

    /** The name, which may hold {@code ${placeholders}}. */
    String value();
}
