package dev.holdfast.benchmarks.report;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A Markdown table, padded so that it reads well in a terminal too. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    public Table(String... headings) {
        rows.add(List.of(headings));
    }

    /** Adds a row, which has a cell for each heading. */
    public Table row(String... cells) {
        rows.add(List.of(cells));
        return this;
    }

    /** Inserts a column before the last, which counts the errors. It has a cell for each row. */
    public Table column(String heading, List<String> cells) {
        for (int row = 0; row < rows.size(); row++) {
            List<String> wider = new ArrayList<>(rows.get(row));
            wider.add(wider.size() - 1, row == 0 ? heading : cells.get(row - 1));
            rows.set(row, wider);
        }
        return this;
    }

    @Override
    public String toString() {
        List<String> lines = new ArrayList<>();
        for (List<String> row : rows) {
            lines.add(line(column ->
                    row.get(column) + " ".repeat(width(column) - row.get(column).length())));
        }
        lines.add(1, line(column -> "-".repeat(width(column))));
        return String.join("\n", lines);
    }

    private String line(IntFunction<String> cell) {
        return IntStream.range(0, rows.get(0).size()).mapToObj(cell).collect(joining(" | ", "| ", " |"));
    }

    private int width(int column) {
        return rows.stream().mapToInt(row -> row.get(column).length()).max().orElseThrow();
    }
}
