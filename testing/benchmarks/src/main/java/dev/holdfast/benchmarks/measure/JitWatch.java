package dev.holdfast.benchmarks.measure;

import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;

/** Tells whether the JIT compiler is still at work. On few cores it then takes one from the contender or from Redis. */
final class JitWatch {
    private static final double BUSY_SHARE = 0.1;

    private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
    private final long compiledMillis = compiler.getTotalCompilationTime();
    private final long startNanos = System.nanoTime();

    /** Returns whether it has compiled for more than a tenth of the time since this watch was made. */
    boolean wasBusy() {
        long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startNanos);
        return compiler.getTotalCompilationTime() - compiledMillis > BUSY_SHARE * millis;
    }
}
