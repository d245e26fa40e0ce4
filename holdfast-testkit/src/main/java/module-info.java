/** Runs jobs on a test's thread and clock, against a throwaway server. */
module dev.holdfast.testkit {
    requires transitive dev.holdfast;
    requires static org.junit.jupiter.api;
    requires dev.holdfast.server;

    exports dev.holdfast.testkit;
}
