package dev.holdfast.internal.topic;

import dev.holdfast.GroupOptions;
import dev.holdfast.GroupStats;
import dev.holdfast.admin.AuditReport;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.History;
import dev.holdfast.admin.PendingEntries;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.redis.Redis;
import dev.holdfast.internal.redis.Reply;
import dev.holdfast.internal.store.Audit;
import dev.holdfast.internal.store.Timeline;
import dev.holdfast.internal.util.Json;
import java.time.Duration;
import java.util.List;

/** One consumer group in Redis. */
public final class GroupStore {
    private final GroupScripts scripts;
    private final Redis redis;
    private final GroupOptions options;
    private final List<Feed> feeds;

    GroupStore(GroupScripts scripts, Redis redis, GroupOptions options) {
        this.scripts = scripts;
        this.redis = redis;
        this.options = options;
        this.feeds = List.of(new GroupFeed(redis, scripts, options));
    }

    public String name() {
        return scripts.group();
    }

    /** Makes the group, unless it exists. */
    public void create() {
        scripts.create(options.startAt());
    }

    /** Returns what all stores of this group share. */
    public String identity() {
        return scripts.channel();
    }

    public List<Feed> feeds() {
        return feeds;
    }

    public DeadLetters deadLetters() {
        return new Quarantine(scripts);
    }

    public PendingEntries pending() {
        return new PendingList(redis, scripts);
    }

    public GroupStats stats() {
        Reply reply = scripts.read("stats", new Json());
        return new GroupStats(reply.array().pairs(Reply::number), reply.flag(), Duration.ofMillis(reply.number()));
    }

    public History history(Duration span) {
        return Timeline.read(span, args -> List.of(redis.call(scripts.request("history", args.get()))));
    }

    public AuditReport audit(boolean repairFirst) {
        Audit audit = new Audit();
        if (repairFirst) {
            Reply mended = redis.call(scripts.request("repair", new Json().put("repair", true)));
            if (!mended.is("WRONG_TYPE")) {
                mended.ok().array().rest(Reply::text).forEach(audit::repaired);
            }
        }
        Reply reply = redis.call(scripts.request("audit", new Json()));
        if (audit.isWrongType(reply)) {
            return audit.report();
        }
        reply.ok().array().rest(Reply::text).forEach(audit::problem);

        GroupStats stats = stats();
        long foreign = stats.pending() - stats.active() - stats.ready() - stats.delayed();
        remark(
                audit,
                stats.settledElsewhere(),
                "were acknowledged, claimed or dropped by other clients while Holdfast held them");
        remark(audit, foreign, "are pending with the consumers of other programs");
        remark(audit, stats.deleted(), "were deleted from the stream while pending");
        remark(audit, stats.dropped(), "were dropped unread by the hard cap");
        return audit.report();
    }

    private static void remark(Audit audit, long entries, String what) {
        if (entries > 0) {
            audit.remark(entries + " entries " + what + ".");
        }
    }
}
