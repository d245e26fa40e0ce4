package dev.holdfast.benchmarks.report;

import java.util.List;
import java.util.Optional;

/**
 * What one scenario found.
 *
 * @param errors how many jobs any contender lost, repeated or left unfinished; with any, no target has a verdict and
 *     there is no chart
 */
public record Section(String title, Table table, List<Target> targets, long errors, Optional<Chart> chart) {

    public Section {
        targets = errors == 0 ? targets : targets.stream().map(Target::invalid).toList();
        chart = errors == 0 ? chart : Optional.empty();
    }

    public Section(String title, Table table, List<Target> targets, long errors) {
        this(title, table, targets, errors, Optional.empty());
    }

    /** Returns this section with the errors of runs that its table does not show. */
    public Section plusErrors(long more) {
        return new Section(title, table, targets, errors + more, chart);
    }

    public Section with(Chart drawn) {
        return new Section(title, table, targets, errors, Optional.of(drawn));
    }
}
