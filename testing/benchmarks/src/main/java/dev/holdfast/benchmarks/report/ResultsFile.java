package dev.holdfast.benchmarks.report;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * A Markdown file that keeps the latest tables of each scenario, on each JDK. They stand between two comments that name
 * the scenario, under a line that names the JDK. So a run replaces what it has measured and leaves all other text as it
 * is.
 */
public final class ResultsFile {
    private static final Pattern JDK_PART =
            Pattern.compile("\\*\\*On JDK (\\d+)\\*\\*.*?(?=\\*\\*On JDK |\\z)", Pattern.DOTALL);

    private final Path file;
    private final int jdk;
    private final String environment;

    /**
     * @param jdk the JDK's feature release, such as 17
     * @param environment one line on the date, the machine and the versions, which goes under each scenario's tables
     */
    public ResultsFile(Path file, int jdk, String environment) {
        this.file = file;
        this.jdk = jdk;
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

    /** Replaces this JDK's text between the comments of that name, or else adds it at the end under the title. */
    public void update(String name, String title, String body) {
        String open = "<!-- " + name + " -->";
        String close = "<!-- /" + name + " -->";
        try {
            String text = Files.exists(file) ? Files.readString(file) : "# Benchmark results\n";
            int start = text.indexOf(open);
            int end = text.indexOf(close, start);
            boolean isNew = start < 0 || end < 0;
            String block = open + "\n\n" + merge(isNew ? "" : text.substring(start, end), body) + "\n\n" + close;
            Files.writeString(
                    file,
                    isNew
                            ? text + "\n## " + title + "\n\n" + block + "\n"
                            : text.substring(0, start) + block + text.substring(end + close.length()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the body with the parts that other JDKs have in the earlier text, newest JDK first. */
    private String merge(String earlier, String body) {
        Map<Integer, String> parts = new TreeMap<>(Comparator.reverseOrder());
        JDK_PART.matcher(earlier)
                .results()
                .forEach(part ->
                        parts.put(Integer.parseInt(part.group(1)), part.group().strip()));
        parts.put(jdk, "**On JDK " + jdk + "**\n\n" + body);
        return String.join("\n\n", parts.values());
    }
}
