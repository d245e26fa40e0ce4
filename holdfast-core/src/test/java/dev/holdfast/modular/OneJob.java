package dev.holdfast.modular;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import java.util.concurrent.CountDownLatch;

/** A program that runs one job on the server that its argument names. */
public final class OneJob {
    private OneJob() {}

    public static void main(String[] args) throws InterruptedException {
        try (Holdfast holdfast = Holdfast.connect(args[0])) {
            JobQueue<String> queue = holdfast.queue("jobs", String.class);
            CountDownLatch ran = new CountDownLatch(1);
            queue.enqueue("x");
            holdfast.worker().handle(queue, job -> ran.countDown()).start();
            ran.await();
            System.out.println("Ran in " + Holdfast.class.getModule());
        }
    }
}
