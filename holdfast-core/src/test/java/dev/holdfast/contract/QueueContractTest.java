package dev.holdfast.contract;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import java.util.List;

class QueueContractTest extends SourceContract {

    @Override
    JobQueue<String> open(Holdfast holdfast) {
        return holdfast.queue("jobs", String.class);
    }

    @Override
    void add(List<String> payloads) {
        open(redis.holdfast()).enqueueAll(payloads);
    }
}
