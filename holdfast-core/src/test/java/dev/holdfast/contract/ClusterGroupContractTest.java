package dev.holdfast.contract;

import dev.holdfast.support.OnCluster;

@OnCluster
class ClusterGroupContractTest extends GroupContractTest {}
