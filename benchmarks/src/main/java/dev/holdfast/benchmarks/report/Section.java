package dev.holdfast.benchmarks.report;

import java.util.List;

/**
 * What one scenario found.
 *
 * @param errors how many jobs any contender lost, repeated or left unfinished; with any, no target has a verdict
 */
public record Section(String title, Table table, List<Target> targets, long errors) {

    public Section {
        targets = errors == 0 ? targets : targets.stream().map(Target::invalid).toList();
    }
}
