package dev.holdfast.cli.work;

import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Copies what a child writes to one of its pipes. */
final class PipeCopier implements Runnable {
    /** The usual capacity of a pipe. Taking all of it at once keeps the lines of concurrent children whole. */
    private static final int CHUNK_BYTES = 64 * 1024;

    private static final Duration SILENCE = Duration.ofMillis(500);

    private final InputStream pipe;
    private final Consumer<byte[]> sink;
    private final CountDownLatch finished = new CountDownLatch(1);
    private volatile boolean reading;
    private final AtomicLong reads = new AtomicLong();

    PipeCopier(InputStream pipe, Consumer<byte[]> sink) {
        this.pipe = pipe;
        this.sink = sink;
    }

    @Override
    public void run() {
        byte[] buffer = new byte[CHUNK_BYTES];
        try (pipe) {
            for (int count = read(buffer); count > 0; count = read(buffer)) {
                sink.accept(Arrays.copyOf(buffer, count));
            }
        } catch (IOException closed) {
            // The JDK closes the pipe of a child that has ended, so there is no more to copy.
        } finally {
            finished.countDown();
        }
    }

    private int read(byte[] buffer) throws IOException {
        reads.incrementAndGet();
        reading = true;
        try {
            return pipe.read(buffer);
        } finally {
            reading = false;
        }
    }

    /**
     * Waits until all that the ended child wrote has been passed on, however slow the sink is. The pipe's end may never
     * come, since a grandchild can hold it open, so one read that stays unanswered counts as the end too.
     */
    void awaitRest() throws InterruptedException {
        long before;
        do {
            before = reads.get();
        } while (!finished.await(SILENCE.toMillis(), TimeUnit.MILLISECONDS) && !(reading && reads.get() == before));
    }
}
