package dev.holdfast.benchmarks.soak;

import dev.holdfast.benchmarks.measure.Figure;
import dev.holdfast.benchmarks.measure.RedisProbe;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleSupplier;

/** A quantity that should stay level, and its readings so far. */
final class Gauge {
    private static final double MEGABYTE = 1 << 20;

    private final String name;
    private final double noise;
    private final DoubleSupplier meter;
    private final List<Double> readings = new ArrayList<>();

    /** Takes the growth that still counts as flat. */
    Gauge(String name, double noise, DoubleSupplier meter) {
        this.name = name;
        this.noise = noise;
        this.meter = meter;
    }

    static List<Gauge> all(RedisProbe redis) {
        return List.of(
                new Gauge("Heap after GC, MB", 1, Gauge::liveHeapMegabytes),
                new Gauge("Threads", 4, ManagementFactory.getThreadMXBean()::getThreadCount),
                new Gauge("Redis connections", 2, redis::connections),
                new Gauge("Redis memory, MB", 0.5, () -> redis.usedMemory() / MEGABYTE));
    }

    String name() {
        return name;
    }

    double read() {
        double reading = meter.getAsDouble();
        readings.add(reading);
        return reading;
    }

    /** Compares the medians of the last third and the middle third. In the first, pools and caches are filling. */
    double growth() {
        int third = readings.size() / 3;
        return median(readings.size() - third, third) - median(third, third);
    }

    boolean isFlat() {
        return growth() <= noise;
    }

    private double median(int from, int count) {
        return Figure.of(readings.subList(from, from + count), Double::doubleValue)
                .median();
    }

    private static double liveHeapMegabytes() {
        System.gc();
        // What the collector left, without what other threads have allocated since.
        return ManagementFactory.getMemoryPoolMXBeans().stream()
                        .filter(pool -> pool.getType() == MemoryType.HEAP)
                        .mapToLong(pool -> pool.getCollectionUsage().getUsed())
                        .sum()
                / MEGABYTE;
    }
}
