package dev.holdfast.contract;

import dev.holdfast.support.OnCluster;

@OnCluster
class ClusterSortedSetsContractTest extends SortedSetsContractTest {}
