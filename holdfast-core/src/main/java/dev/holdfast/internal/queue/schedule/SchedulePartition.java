package dev.holdfast.internal.queue.schedule;

import dev.holdfast.internal.store.ScriptRunner;
import java.util.function.Supplier;

/**
 * A partition of a queue, as the schedules in it see it.
 *
 * @param salts gives the random part of the records that a script makes
 */
public record SchedulePartition(String queueName, int index, ScriptRunner scripts, Supplier<String> salts) {}
