package dev.holdfast.internal.client;

import dev.holdfast.Codec;
import dev.holdfast.Group;
import dev.holdfast.GroupStats;
import dev.holdfast.SourceId;
import dev.holdfast.admin.AuditReport;
import dev.holdfast.admin.DeadLetters;
import dev.holdfast.admin.History;
import dev.holdfast.admin.PendingEntries;
import dev.holdfast.internal.consumer.Feed;
import dev.holdfast.internal.redis.Setup;
import dev.holdfast.internal.topic.GroupStore;
import dev.holdfast.internal.util.Futures;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** A consumer group, seen through its topic's codec. */
final class GroupHandle<T> extends SourceHandle<T> implements Group<T> {
    private final Setup topicSetup;

    /** It is complete once the topic's setup is done. */
    private final CompletableFuture<GroupStore> store;

    GroupHandle(Client client, SourceId id, Setup topicSetup, CompletableFuture<GroupStore> store, Codec<T> codec) {
        super(client, id, codec);
        this.topicSetup = topicSetup;
        this.store = store;
    }

    @Override
    public String name() {
        return id().group().orElseThrow();
    }

    @Override
    public GroupStats stats() {
        return open().stats();
    }

    @Override
    public PendingEntries pending() {
        return open().pending();
    }

    @Override
    public DeadLetters deadLetters() {
        return open().deadLetters();
    }

    @Override
    public History history(Duration span) {
        return open().history(span);
    }

    @Override
    public AuditReport audit() {
        return open().audit(false);
    }

    @Override
    public AuditReport repair() {
        return open().audit(true);
    }

    @Override
    public Object identity() {
        return Futures.valueNow(store).<Object>map(GroupStore::identity).orElse(id());
    }

    @Override
    public void check(Feed.Holder holder) {
        // An exchange of nothing fails for all the reasons that a real one would.
        Futures.await(open().feeds().get(0).exchange(holder, List.of(), Feed.Demand.NOTHING, client.retryDeadline()));
    }

    @Override
    public List<? extends Feed> feeds() {
        return Futures.await(store).feeds();
    }

    @Override
    public String toString() {
        return "group '" + name() + "'";
    }

    private GroupStore open() {
        topicSetup.await(client.retryDeadline());
        return Futures.await(store);
    }
}
