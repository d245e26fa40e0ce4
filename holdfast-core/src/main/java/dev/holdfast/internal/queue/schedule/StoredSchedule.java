package dev.holdfast.internal.queue.schedule;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Futures;
import dev.holdfast.internal.util.Json;
import dev.holdfast.internal.util.Limits;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A schedule exactly as Redis holds it, so that it goes on in another queue from where it was. */
public final class StoredSchedule {
    private final ScheduleEntry entry;
    private final JobTemplate template;
    private final @Nullable String lastJob;

    private StoredSchedule(ScheduleEntry entry, byte[] record, @Nullable String lastJob) {
        Json fields = parse(entry.stored());
        Json options = parse(requireNonNull(fields.text("options"), "options"));
        this.entry = entry;
        this.template = new JobTemplate(record, (int) fields.number("payloadAt", 0), options);
        this.lastJob = lastJob;
    }

    /** Returns a schedule from outside Redis. It throws if this process could not fire it. */
    public static StoredSchedule of(String name, String stored, byte[] record, @Nullable String lastJob) {
        ScheduleEntry entry = new ScheduleEntry(name, stored);
        entry.schedule();
        Limits.positive("next", entry.next().toEpochMilli());
        StoredSchedule schedule = new StoredSchedule(entry, record, lastJob);
        Objects.checkIndex(schedule.template.payloadAt() - 1, record.length);
        return schedule;
    }

    /** Returns the newest copy of a schedule that any of these partitions has. */
    public static Optional<StoredSchedule> find(String name, List<SchedulePartition> partitions) {
        return Futures.awaitAll(partitions.stream()
                        .map(partition -> partition.scripts()
                                .send(
                                        ScheduleScripts.READ,
                                        new Json().put("name", name).put("template", true))))
                .stream()
                .flatMap(reply -> read(name, reply.ok()).stream())
                .max(Comparator.comparingLong(found -> found.entry.version()));
    }

    private static Optional<StoredSchedule> read(String name, Reply reply) {
        reply.number();
        String stored = reply.textOrNull();
        byte[] record = reply.bytesOrNull();
        return stored == null || record == null
                ? Optional.empty()
                : Optional.of(new StoredSchedule(
                        new ScheduleEntry(name, stored), record, parse(stored).text("lastJob")));
    }

    /** Stores it as if it took over from a copy of itself, which is how a put keeps a schedule's progress. */
    public void putIn(SchedulePartition partition) {
        Json fields = parse(entry.stored()).replace("lastJob", lastJob);
        Json args = new Json().put("name", name()).put("entry", fields).put("earlier", fields.toString());
        ScheduleStore.put(partition, args, template);
    }

    /** Returns whether the two make the same jobs at the same times. */
    public boolean isSameAs(StoredSchedule other) {
        return entry.schedule().equals(other.entry.schedule())
                && template.options().toString().equals(other.template.options().toString())
                && Arrays.equals(payload(), other.payload());
    }

    private byte[] payload() {
        return Arrays.copyOfRange(template.record(), template.payloadAt(), template.record().length);
    }

    public String name() {
        return entry.name();
    }

    /** Returns its entry, without the id of its last job. */
    public String entry() {
        return parse(entry.stored()).replace("lastJob", null).toString();
    }

    public JobTemplate template() {
        return template;
    }

    public @Nullable String lastJob() {
        return lastJob;
    }

    private static Json parse(String json) {
        return Json.parse(json.getBytes(UTF_8));
    }
}
