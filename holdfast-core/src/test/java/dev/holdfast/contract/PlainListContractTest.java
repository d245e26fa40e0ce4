package dev.holdfast.contract;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import java.util.List;

class PlainListContractTest extends SourceContract {

    @Override
    JobQueue<String> open(Holdfast holdfast) {
        return holdfast.queue("jobs", String.class, QueueOptions.defaults().from(keys()));
    }

    PlainKeys keys() {
        return PlainKeys.list("tasks");
    }

    @Override
    void add(List<String> payloads) {
        redis.routedCommands().lpush("tasks", payloads.toArray(String[]::new));
    }
}
