package dev.holdfast.contract;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.PlainKeys;
import dev.holdfast.QueueOptions;
import java.util.List;

class SortedSetsContractTest extends SourceContract {
    private static final String[] KEYS = {"rank:{east}", "rank:{central}", "rank:{west}"};

    private int added;

    @Override
    JobQueue<String> open(Holdfast holdfast) {
        return holdfast.queue("jobs", String.class, QueueOptions.defaults().from(PlainKeys.sortedSets(KEYS)));
    }

    @Override
    void add(List<String> payloads) {
        for (String payload : payloads) {
            redis.routedCommands().zadd(KEYS[added % KEYS.length], added + 0.5, payload);
            added++;
        }
    }
}
