/** Throwaway servers for the test kit and the demo. It is not an API, and may change in any release. */
module dev.holdfast.server {
    requires static transitive org.jspecify;

    exports dev.holdfast.server;
}
