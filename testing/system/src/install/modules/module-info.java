module app {
    requires com.h2database;
    requires dev.holdfast.dashboard;
    requires dev.holdfast.jdbc;
    requires dev.holdfast.testkit;
    requires java.naming;
    requires micrometer.core;
    requires micrometer.observation;
}
