package dev.holdfast.spring.internal.inject;

import dev.holdfast.HoldfastException;
import dev.holdfast.OutcomeUnknownException;
import dev.holdfast.internal.relay.EncodedItem;
import dev.holdfast.internal.relay.RelayTarget;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** The jobs of one transaction, kept in memory until it commits. */
final class HeldJobs implements TransactionSynchronization {
    private static final Logger LOG = LoggerFactory.getLogger(HeldJobs.class);

    private final RelayTarget target;
    private final List<EncodedItem> items = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> heldAtSavepoint = new IdentityHashMap<>();

    private HeldJobs(RelayTarget target) {
        this.target = target;
    }

    /** Spring sets a transaction's synchronizations aside while it is suspended, so each finds only its own. */
    static void hold(RelayTarget target, List<EncodedItem> items) {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof HeldJobs held && held.target.equals(target)) {
                held.items.addAll(items);
                return;
            }
        }
        HeldJobs held = new HeldJobs(target);
        held.items.addAll(items);
        TransactionSynchronizationManager.registerSynchronization(held);
    }

    @Override
    public void savepoint(Object savepoint) {
        heldAtSavepoint.put(savepoint, items.size());
    }

    /** A savepoint that is not known here was set before the first job. */
    @Override
    public void savepointRollback(Object savepoint) {
        items.subList(heldAtSavepoint.getOrDefault(savepoint, 0), items.size()).clear();
    }

    @Override
    public void afterCommit() {
        List<EncodedItem> sending = List.copyOf(items);
        items.clear();
        try {
            target.send(sending);
        } catch (HoldfastException e) {
            // The cause may say that nothing has changed, which is not so for the caller.
            throw new OutcomeUnknownException(
                    "The transaction has committed, but some of its jobs may not have been added. Only jobs in"
                            + " the outbox wait for Redis. " + e.getMessage(),
                    e);
        }
    }

    /** Jobs are left if another {@code afterCommit} threw before this one ran, or itself enqueued. */
    @Override
    public void afterCompletion(int status) {
        if (items.isEmpty()) {
            return;
        }
        if (status == STATUS_COMMITTED) {
            afterCommit();
        } else if (status == STATUS_UNKNOWN) {
            LOG.error(
                    "It is not known whether a transaction committed, so its jobs ({}) were not added.", items.size());
        }
    }
}
