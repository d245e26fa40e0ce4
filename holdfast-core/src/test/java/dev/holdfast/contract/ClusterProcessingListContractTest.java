package dev.holdfast.contract;

import dev.holdfast.support.OnCluster;

@OnCluster
class ClusterProcessingListContractTest extends ProcessingListContractTest {}
