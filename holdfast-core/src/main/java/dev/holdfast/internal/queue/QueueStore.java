package dev.holdfast.internal.queue;

import dev.holdfast.Enqueued;
import dev.holdfast.QueueOptions;
import dev.holdfast.QueueStats;
import dev.holdfast.admin.AuditReport;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.internal.feed.Appender;
import dev.holdfast.internal.feed.Audit;
import dev.holdfast.internal.feed.ExtensibleFeed;
import dev.holdfast.internal.redis.Catalog;
import dev.holdfast.internal.redis.Keyspace;
import dev.holdfast.internal.redis.Patience;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One queue in Redis. A client has one for each name, which all its handles on that queue share. */
public final class QueueStore {
    /** The keys that an audit walks. */
    private static final List<String> AUDITED =
            List.of("ready", "ranked", "suspects", "delayed", "blocked", "dead", "claims", "notes", "causes", "unique");

    private final Redis redis;
    private final QueueScripts scripts;
    private final Appender<NewJob> appender;
    private final QueueFeed feed;

    public QueueStore(String name, Redis redis, Keyspace keyspace, Catalog catalog) {
        this.redis = redis;
        this.scripts = new QueueScripts(name, keyspace.queue(name), redis, catalog);
        this.appender = new Appender<>(this::enqueue, redis.timeout());
        this.feed = new QueueFeed(redis, scripts);
    }

    public String name() {
        return scripts.name();
    }

    public Appender<NewJob> appender() {
        return appender;
    }

    public ExtensibleFeed feed() {
        return feed;
    }

    public DeadLetters deadLetters() {
        return new QueueDeadLetters(redis, scripts);
    }

    public boolean changePriority(String id, int priority) {
        Reply reply =
                scripts.callNumbered("change_priority", new Json().put("id", id).put("priority", priority));
        if (reply.is("NOT_WAITING")) {
            return false;
        }
        reply.ok();
        return true;
    }

    public QueueStats stats() {
        Reply reply = scripts.read("stats").ok();
        return new QueueStats(reply.array().pairs(Reply::number), Duration.ofMillis(reply.number()));
    }

    public AuditReport audit() {
        Audit audit = new Audit();
        Reply totals = redis.call(scripts.request("audit_totals", new Json()));
        if (audit.isWrongType(totals)) {
            return audit.report();
        }
        totals.ok().array().rest(Reply::text).forEach(audit::problem);
        QueueFeed.misfitsIn(scripts.read("stats").ok()).forEach(audit::problem);
        for (String part : AUDITED) {
            audit.walk(cursor -> redis.call(
                    scripts.request("audit_page", new Json().put("part", part).put("cursor", cursor))));
        }
        return audit.report();
    }

    public QueueOptions options() {
        return scripts.options();
    }

    public void setFromCode(QueueOptions options) {
        scripts.setFromCode(options);
    }

    public void override(QueueOptions options) {
        scripts.override(options);
    }

    public void unset(QueueOptions.Name option) {
        scripts.unset(option);
    }

    public void delete() {
        scripts.delete();
    }

    private CompletableFuture<List<Enqueued>> enqueue(List<NewJob> jobs, Patience patience) {
        List<byte[]> records = new ArrayList<>(jobs.size());
        int largest = 0;
        boolean plain = true;
        for (NewJob job : jobs) {
            records.add(job.record());
            largest = Math.max(largest, job.size());
            plain &= job.options().isEmpty();
        }
        Json args = new Json()
                .put("largest", largest)
                .put(
                        "options",
                        plain ? null : jobs.stream().map(NewJob::options).toList());
        return scripts.sendNumbered("enqueue", args, records, patience)
                .thenApply(reply -> results(reply.ok(), jobs.size()));
    }

    private static List<Enqueued> results(Reply reply, int jobs) {
        long first = reply.number();
        List<Enqueued> results = new ArrayList<>(jobs);
        for (int i = 0; i < jobs; i++) {
            results.add(new Enqueued(JobIds.of(first + i), Enqueued.Outcome.ADDED));
        }
        Reply notAdded = reply.array();
        while (notAdded.hasNext()) {
            int position = (int) notAdded.number();
            Enqueued.Outcome outcome = Enqueued.Outcome.valueOf(notAdded.text());
            results.set(position, new Enqueued(notAdded.text(), outcome));
        }
        return results;
    }
}
