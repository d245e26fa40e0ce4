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

    private final RelayTarget handover;
    private final List<EncodedItem> parcels = new ArrayList<>();
    private final IdentityHashMap<Object, Integer> heldAtSavepoint = new IdentityHashMap<>();

    private HeldJobs(RelayTarget handover) {
        this.handover = handover;
    }

    /** Spring sets a transaction's synchronizations aside while it is suspended, so each finds only its own. */
    static void hold(RelayTarget handover, List<EncodedItem> parcels) {
        for (TransactionSynchronization each : TransactionSynchronizationManager.getSynchronizations()) {
            if (each instanceof HeldJobs held && held.handover.equals(handover)) {
                held.parcels.addAll(parcels);
                return;
            }
        }
        HeldJobs held = new HeldJobs(handover);
        held.parcels.addAll(parcels);
        TransactionSynchronizationManager.registerSynchronization(held);
    }

    @Override
    public void savepoint(Object savepoint) {
        heldAtSavepoint.put(savepoint, parcels.size());
    }

    /** A savepoint that is not known here was set before the first job. */
    @Override
    public void savepointRollback(Object savepoint) {
        parcels.subList(heldAtSavepoint.getOrDefault(savepoint, 0), parcels.size())
                .clear();
    }

    @Override
    public void afterCommit() {
        List<EncodedItem> sending = List.copyOf(parcels);
        parcels.clear();
        try {
            handover.send(sending);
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
        if (parcels.isEmpty()) {
            return;
        }
        if (status == STATUS_COMMITTED) {
            afterCommit();
        } else if (status == STATUS_UNKNOWN) {
            LOG.error(
                    "It is not known whether a transaction committed, so its jobs ({}) were not added.",
                    parcels.size());
        }
    }
}
