package dev.holdfast.benchmarks.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A Markdown file that keeps the latest tables of each scenario. They stand between two comments that name the
 * scenario, so a run replaces what it has measured and leaves all other text as it is.
 */
public final class ResultsFile {
    private final Path file;
    private final String environment;

    /** @param environment one line on the machine and the versions, which goes under each scenario's tables */
    public ResultsFile(Path file, String environment) {
        this.file = file;
        this.environment = environment;
    }

    /** Stores what a scenario found, unless it lost or repeated a job: such figures must not replace sound ones. */
    public void update(String scenario, Section section) {
        if (section.errors() > 0) {
            return;
        }
        String targets = section.targets().isEmpty() ? "" : Target.table(section.targets()) + "\n\n";
        update(scenario, section.title(), section.table() + "\n\n" + targets + environment);
    }

    /** Replaces the text between the comments of that name, or else adds it at the end under the title. */
    public void update(String name, String title, String body) {
        String open = "<!-- " + name + " -->";
        String close = "<!-- /" + name + " -->";
        String block = open + "\n\n" + body + "\n\n" + close;
        try {
            String text = Files.exists(file) ? Files.readString(file) : "# Benchmark results\n";
            int start = text.indexOf(open);
            int end = text.indexOf(close, start);
            Files.writeString(
                    file,
                    start < 0 || end < 0
                            ? text + "\n## " + title + "\n\n" + block + "\n"
                            : text.substring(0, start) + block + text.substring(end + close.length()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
