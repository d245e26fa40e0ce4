package dev.holdfast.internal.redis;

import java.time.Duration;

/** Asks a cluster's nodes which primary serves each slot. */
final class ClusterDiscovery extends Discovery {
    private final Endpoint endpoint;
    private final Transport transport;

    ClusterDiscovery(Endpoint endpoint, Transport transport) {
        super(transport, endpoint.addresses());
        this.endpoint = endpoint;
        this.transport = transport;
    }

    /** Seldom, since a node that has lost a slot says so at the next request. */
    @Override
    Duration interval() {
        return Duration.ofSeconds(10);
    }

    @Override
    Link connect(Address informant) {
        return transport.link(endpoint.uriOf(informant));
    }

    @Override
    Request question() {
        return Request.read("CLUSTER", "SLOTS");
    }

    @Override
    SlotMap read(Reply answer, Address informant) {
        return SlotMap.ofCluster(answer, informant);
    }
}
