/** A job queue on Redis or Valkey that does not lose work. */
@SuppressWarnings("module") // The modules that share its internals are built after this.
module dev.holdfast {
    requires static transitive org.jspecify;
    requires static micrometer.commons;
    requires static micrometer.core;
    requires static micrometer.observation;
    requires com.cronutils;
    requires com.fasterxml.jackson.databind;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires io.netty.buffer;
    requires io.netty.common;
    requires io.netty.transport;
    requires jdk.unsupported; // Netty falls back to heap buffers without it, and cannot ask for it itself.
    requires lettuce.core;
    requires org.slf4j;

    exports dev.holdfast;
    exports dev.holdfast.admin;
    exports dev.holdfast.codec;
    exports dev.holdfast.guard;
    exports dev.holdfast.hook;
    exports dev.holdfast.micrometer;
    exports dev.holdfast.internal.client to
            dev.holdfast.dashboard,
            dev.holdfast.jdbc,
            dev.holdfast.spring,
            dev.holdfast.testkit;
    exports dev.holdfast.internal.codec to
            dev.holdfast.jdbc,
            dev.holdfast.spring;
    exports dev.holdfast.internal.monitor to
            dev.holdfast.dashboard;
    exports dev.holdfast.internal.relay to
            dev.holdfast.jdbc,
            dev.holdfast.spring;
    exports dev.holdfast.internal.util to
            dev.holdfast.dashboard,
            dev.holdfast.jdbc,
            dev.holdfast.spring;
}
