package dev.holdfast.cli.work;

import dev.holdfast.PlainKeys;
import dev.holdfast.cli.command.Usage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that feed a queue from a list or from sorted sets that other programs fill. */
final class PlainKeyOptions {
    /** The units that {@code --due} takes. */
    enum DueUnit {
        SECONDS,
        MILLIS
    }

    @Option(
            names = "--from-list",
            paramLabel = "KEY",
            description = "Feed the queue from this list. The queue remembers it.")
    private @Nullable String list;

    @Option(
            names = "--pop-from",
            paramLabel = "left|right",
            description = "The list's end to take from. Default: right.")
    private PlainKeys.@Nullable End popFrom;

    @Option(names = "--processing", paramLabel = "KEY", description = "Keep each item in this list while it runs.")
    private @Nullable String processing;

    @Option(
            names = "--adopt-after",
            paramLabel = "D",
            description = "Take over what others leave in the processing list for this long.")
    private @Nullable Duration adoptAfter;

    @Option(
            names = "--from-sorted",
            paramLabel = "KEY",
            description = "Feed the queue from this sorted set; repeat for more. The queue remembers them.")
    private List<String> sortedSets = new ArrayList<>();

    @Option(names = "--max", description = "Take the highest score first, not the lowest.")
    private boolean max;

    @Option(
            names = "--pick",
            paramLabel = "first|rotate|best",
            description = "The first set that has a member, each in turn, or the best score. Default: best.")
    private PlainKeys.@Nullable Pick pick;

    @Option(
            names = "--due",
            paramLabel = "seconds|millis",
            description = "Read scores as Unix times, and take a member only once it is due.")
    private @Nullable DueUnit due;

    /** Returns the keys that were given, after checking that the options go together. */
    Optional<PlainKeys> plainKeys() {
        boolean sorted = !sortedSets.isEmpty();
        Usage.excludes("--from-list", list != null, "--from-sorted", sorted);
        Usage.needs("--pop-from", popFrom != null, "--from-list", list != null);
        Usage.needs("--processing", processing != null, "--from-list", list != null);
        Usage.needs("--adopt-after", adoptAfter != null, "--processing", processing != null);
        Usage.needs("--max", max, "--from-sorted", sorted);
        Usage.needs("--pick", pick != null, "--from-sorted", sorted);
        Usage.needs("--due", due != null, "--from-sorted", sorted);
        Usage.excludes("--max", max, "--due", due != null);
        return sorted ? Optional.of(sortedSets()) : Optional.ofNullable(list).map(this::list);
    }

    private PlainKeys list(String key) {
        PlainKeys.PlainList keys = PlainKeys.list(key);
        keys = popFrom == null ? keys : keys.popFrom(popFrom);
        keys = processing == null ? keys : keys.processingList(processing);
        return adoptAfter == null ? keys : keys.adoptAfter(adoptAfter);
    }

    private PlainKeys sortedSets() {
        PlainKeys.SortedSets keys =
                PlainKeys.sortedSets(sortedSets.toArray(String[]::new)).highestFirst(max);
        keys = pick == null ? keys : keys.pick(pick);
        return due == null ? keys : keys.dueAt(due == DueUnit.SECONDS ? TimeUnit.SECONDS : TimeUnit.MILLISECONDS);
    }
}
