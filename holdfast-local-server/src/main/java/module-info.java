/** Starts a throwaway Redis or Valkey server. */
module dev.holdfast.server {
    requires static transitive org.jspecify;

    exports dev.holdfast.server;
}
