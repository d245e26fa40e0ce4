package dev.holdfast.spring;

import dev.holdfast.Holdfast;

/** A bean that adjusts the application's {@link Holdfast}, after the properties have been applied. */
@FunctionalInterface
public interface HoldfastCustomizer {

    /** Changes settings. It must not call {@link Holdfast.Builder#build()}. */
    void customize(Holdfast.Builder builder);
}
