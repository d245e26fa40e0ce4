package dev.holdfast.contract;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.QueueOptions;
import dev.holdfast.support.OnCluster;
import dev.holdfast.support.Partitions;

@OnCluster
class ClusterQueueContractTest extends QueueContractTest {

    @Override
    JobQueue<String> open(Holdfast holdfast) {
        return holdfast.queue("jobs", String.class, QueueOptions.defaults().partitions(6));
    }

    @Override
    String orderedWithin(String id) {
        return "partition " + Partitions.of(id);
    }
}
