package dev.holdfast.internal.queue.schedule;

import dev.holdfast.internal.util.Json;

/**
 * The job that a schedule makes.
 *
 * @param record a job's stored record, of which each tick makes a copy with a salt of its own
 * @param payloadAt where the payload starts in it
 * @param options what decides where the job waits, as {@code queue/enqueue.lua} takes it
 */
@SuppressWarnings("ArrayRecordComponent") // Templates are never compared, and a copy would only cost memory.
public record JobTemplate(byte[] record, int payloadAt, Json options) {}
