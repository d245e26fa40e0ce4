package dev.holdfast.system.rig;

import static java.util.stream.Collectors.joining;

import dev.holdfast.Durability;
import dev.holdfast.Holdfast;
import dev.holdfast.Source;
import dev.holdfast.system.deployment.Topology;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a rig is made of.
 *
 * @param kinds the kinds of source, all of which every worker serves
 * @param replicasAwaited how many replicas the producers of plain keys wait for; with 0, Holdfast waits for none
 */
public record Setup(Topology topology, List<SourceKind> kinds, int replicasAwaited) {
    /** Returns a setup on default settings, whose producers of plain keys wait for every replica. */
    public static Setup of(Topology topology, SourceKind... kinds) {
        return new Setup(topology, List.of(kinds), topology.replicas());
    }

    /** Returns a setup with a queue, a plain list, plain sorted sets and a topic. */
    public static Setup ofEveryKind(Topology topology) {
        return of(topology, SourceKind.QUEUE, SourceKind.PLAIN_LIST, SourceKind.SORTED_SETS, SourceKind.GROUP);
    }

    public Setup with(SourceKind kind) {
        return new Setup(
                topology, Stream.concat(kinds.stream(), Stream.of(kind)).toList(), replicasAwaited);
    }

    public Setup withoutDurability() {
        return new Setup(topology, kinds, 0);
    }

    static Setup parse(String argument) {
        String[] parts = argument.split(":", -1);
        return new Setup(
                Topology.valueOf(parts[0]),
                Stream.of(parts[1].split(",", -1)).map(SourceKind::valueOf).toList(),
                Integer.parseInt(parts[2]));
    }

    String toArgument() {
        return topology + ":" + kinds.stream().map(SourceKind::name).collect(joining(",")) + ":" + replicasAwaited;
    }

    Durability durability() {
        return replicasAwaited == 0 ? Durability.none() : Durability.defaults();
    }

    /** Returns every source, in the order by which the ledger numbers them. */
    List<Source<String>> open(Holdfast holdfast) {
        return kinds.stream()
                .flatMap(kind -> kind.open(holdfast, topology.partitions()).stream())
                .toList();
    }
}
