package dev.holdfast.spring.internal.connection;

import dev.holdfast.Holdfast;

/** Hands a builder to the test kit. It comes after every customizer, so that none can lead a test to a real server. */
public interface Attachment {

    void attach(Holdfast.Builder builder);
}
