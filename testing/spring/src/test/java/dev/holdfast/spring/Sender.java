package dev.holdfast.spring;

import static org.awaitility.Awaitility.await;

import dev.holdfast.JobQueue;
import dev.holdfast.Topic;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/** A bean that enqueues in transactions. */
record Sender(
        @QueueName("jobs") JobQueue<List<String>> queue,
        @TopicName("events") Topic<String> topic,
        PlatformTransactionManager manager) {

    void send(String text) {
        queue.enqueue(List.of(text));
    }

    Sender with(PlatformTransactionManager another) {
        return new Sender(queue, topic, another);
    }

    void inTransaction(Consumer<TransactionStatus> work) {
        inTransaction(TransactionDefinition.PROPAGATION_REQUIRED, work);
    }

    void inTransaction(int propagation, Consumer<TransactionStatus> work) {
        TransactionTemplate template = new TransactionTemplate(manager);
        template.setPropagationBehavior(propagation);
        template.executeWithoutResult(work);
    }

    void rolledBack(int propagation, String text) {
        inTransaction(propagation, status -> {
            send(text);
            status.setRollbackOnly();
        });
    }

    /** A last job shows that all before it have been relayed. */
    List<String> arrived() {
        inTransaction(status -> send("end"));
        List<String> texts = new ArrayList<>();
        await().until(() -> {
            queue.claim(100, Duration.ZERO)
                    .forEach(claim -> texts.addAll(claim.job().payload()));
            return texts.remove("end");
        });
        return texts;
    }
}
