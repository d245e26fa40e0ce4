package dev.holdfast.examples;

import dev.holdfast.Codec;
import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.codec.TypeRef;
import java.io.PrintStream;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;

/** Several kinds of job in one queue, and a generic payload. */
final class Kinds {
    sealed interface Task {}

    record Resize(String image, int width) implements Task {}

    record Report(LocalDate day) implements Task {}

    private Kinds() {}

    static void run(String url, PrintStream out) {
        try (Holdfast holdfast = Holdfast.connect(url)) {
            JobQueue<Task> tasks = holdfast.queue("tasks", Task.class);
            JobQueue<List<Task>> plans = holdfast.queue("plans", Codec.json(new TypeRef<List<Task>>() {}));

            tasks.enqueue(new Resize("logo.png", 64));
            plans.enqueue(List.of(new Report(LocalDate.of(2030, 1, 31))));

            out.println(tasks.claim(1, Duration.ZERO).get(0).job().payload());
            out.println(plans.claim(1, Duration.ZERO).get(0).job().payload());
        }
    }
}
