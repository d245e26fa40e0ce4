package dev.holdfast.system.rig;

import dev.holdfast.Job;
import dev.holdfast.Schedule;
import dev.holdfast.Schedules;
import dev.holdfast.admin.ScheduleInfo;
import java.time.Duration;
import java.time.Instant;

/**
 * A schedule whose ticks are tasks, numbered by their time. To the judge, a tick that made no job is then a lost task,
 * and one that made two is a repeat.
 */
public final class TickTasks {
    /** The task numbers below this are kept for ticks. */
    public static final int MOST_TICKS = 100_000;

    private static final String NAME = "beat";
    private static final String PAYLOAD_PREFIX = "a tick since ";
    private static final Duration PERIOD = Duration.ofMillis(100);

    private final Schedules<String> schedules;
    private final Answers answers;
    private final Instant origin = Instant.now();
    private final Instant first;

    TickTasks(Schedules<String> schedules, Answers answers) {
        this.schedules = schedules;
        this.answers = answers;
        this.first = put(Schedule.every(PERIOD).missed(Schedule.Missed.ALL)).nextRun();
    }

    /** Returns the task of any job, whether a tick or a producer made it. */
    static Task taskOf(Job<String> job) {
        String payload = job.payload();
        return payload.startsWith(PAYLOAD_PREFIX)
                ? taskAt(job.scheduledFor(), Instant.parse(payload.substring(PAYLOAD_PREFIX.length())))
                : Task.parse(payload);
    }

    /** Waits until the schedule has caught up with the present, ends it, and counts each of its ticks as accepted. */
    public void stop() {
        Instant now = Instant.now();
        Rig.eventually()
                .alias("a tick after " + now)
                .until(() -> schedules.list().get(0).lastRun().orElse(origin).isAfter(now));
        // Unlike a removal, this says which tick was the last.
        Instant last = put(Schedule.every(Duration.ofDays(1))).lastRun().orElseThrow();
        for (Instant tick = first; !tick.isAfter(last); tick = tick.plus(PERIOD)) {
            answers.note(taskAt(tick, origin), Answer.ACCEPTED);
        }
    }

    private ScheduleInfo put(Schedule schedule) {
        return schedules.put(NAME, schedule, PAYLOAD_PREFIX + origin);
    }

    private static Task taskAt(Instant tick, Instant origin) {
        return new Task(Math.toIntExact(Duration.between(origin, tick).dividedBy(PERIOD)), Task.Behaviour.WORK);
    }
}
