package dev.holdfast.orders;

import dev.holdfast.JobQueue;
import dev.holdfast.spring.JobHandler;
import dev.holdfast.spring.QueueName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import org.springframework.transaction.event.TransactionPhase;
import org.springframework.transaction.event.TransactionalEventListener;

@Component
class Refunds {
    private static final Logger LOG = LoggerFactory.getLogger(Refunds.class);

    private final JobQueue<String> refunds;

    Refunds(@QueueName("refunds") JobQueue<String> refunds) {
        this.refunds = refunds;
    }

    /** In this phase, the job commits together with the change that the event reports. */
    @TransactionalEventListener(phase = TransactionPhase.BEFORE_COMMIT)
    void on(OrderCancelled event) {
        refunds.enqueue(event.id());
    }

    @JobHandler(queue = "refunds")
    void refund(String id) {
        LOG.info("Refunding order {}.", id);
    }
}
