package dev.holdfast.benchmarks.contender;

/** Something of a peer's that has been started, and that closing stops. */
interface Running extends AutoCloseable {
    @Override
    void close();
}
