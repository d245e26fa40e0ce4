package dev.holdfast.internal.util;

import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import dev.holdfast.hook.ForwardingQueue;
import dev.holdfast.hook.ForwardingTopic;

/** Finds the handle inside any number of decorators. */
public final class Decorators {
    private Decorators() {}

    public static <T> JobQueue<T> strip(JobQueue<T> queue) {
        return queue instanceof ForwardingQueue<T> decorator ? strip(decorator.delegate()) : queue;
    }

    public static <T> Topic<T> strip(Topic<T> topic) {
        return topic instanceof ForwardingTopic<T> decorator ? strip(decorator.delegate()) : topic;
    }
}
