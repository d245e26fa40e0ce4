package dev.holdfast.spring.internal.jdbc;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.core.Ordered;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Follows each transaction of the primary manager from its start. A connection stays bound to its thread while a
 * transaction on another resource runs inside its own, and also while the callbacks after its end run. Spring does not
 * say which is the case, and committing the connection in the first would commit half of the application's work.
 */
final class PrimaryTransactions implements TransactionExecutionListener {
    private final DataSource dataSource;

    /** By the holder of the connection. Spring calls nothing when it drops that, so the keys are weak. */
    private final Map<Object, State> states = Collections.synchronizedMap(new WeakHashMap<>());

    PrimaryTransactions(PrimaryDatabase database) {
        this.dataSource = database.dataSource();
        if (database.manager() instanceof ConfigurableTransactionManager manager) {
            // Other threads may be walking through the manager's own list.
            List<TransactionExecutionListener> listeners = new ArrayList<>(manager.getTransactionExecutionListeners());
            listeners.add(this);
            manager.setTransactionExecutionListeners(listeners);
        }
    }

    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        Object holder = TransactionSynchronizationManager.getResource(dataSource);
        if (failure == null && holder != null && transaction.isNewTransaction()) {
            State state = new State(transaction.isReadOnly());
            states.put(holder, state);
            TransactionSynchronizationManager.registerSynchronization(state);
        }
    }

    /** Returns the state of the transaction whose connection is bound to this thread, if the primary manager began it. */
    @Nullable
    State current() {
        Object holder = TransactionSynchronizationManager.getResource(dataSource);
        return holder == null ? null : states.get(holder);
    }

    /** How far one transaction has come. */
    static final class State implements TransactionSynchronization {
        private final boolean readOnly;
        private boolean innermost = true;
        private boolean ended;
        private Runnable atCommit = () -> {};

        private State(boolean readOnly) {
            this.readOnly = readOnly;
        }

        boolean isReadOnly() {
            return readOnly;
        }

        /** Returns whether the synchronizations that are active on this thread are this transaction's. */
        boolean isInnermost() {
            return innermost;
        }

        /** Returns whether it has committed or rolled back, so that Spring will commit nothing more on its connection. */
        boolean hasEnded() {
            return ended;
        }

        void atCommit(Runnable action) {
            atCommit = action;
        }

        /** It comes first, so that every other callback finds it up to date. */
        @Override
        public int getOrder() {
            return Ordered.HIGHEST_PRECEDENCE;
        }

        @Override
        public void suspend() {
            innermost = false;
        }

        @Override
        public void resume() {
            innermost = true;
        }

        @Override
        public void afterCommit() {
            ended = true;
            atCommit.run();
        }

        @Override
        public void afterCompletion(int status) {
            ended = true;
            innermost = false;
        }
    }
}
