package dev.holdfast.dashboard.internal.read;

import dev.holdfast.admin.Finding;
import dev.holdfast.dashboard.internal.http.Params;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of the doctor's findings, the gravest first.
 *
 * @param problems how many findings, on any page, are warnings or dangers
 */
public record DoctorPage(List<Row> findings, long problems, Slice slice) {

    public record Row(
            Finding.Level level,
            Finding.Check check,
            String subject,
            String text,
            @Nullable String fix) {}

    public static DoctorPage of(List<Finding> findings, Params params) {
        List<Row> rows = findings.stream()
                .sorted(Comparator.comparing(Finding::level).reversed())
                .map(found -> new Row(
                        found.level(),
                        found.check(),
                        found.subject(),
                        found.text(),
                        found.fix().orElse(null)))
                .toList();
        long problems = rows.stream()
                .filter(row -> row.level() == Finding.Level.WARNING || row.level() == Finding.Level.DANGER)
                .count();
        Slice slice = Slice.in(params, rows.size());
        return new DoctorPage(slice.of(rows), problems, slice);
    }

    public List<Row> rows(boolean passed) {
        return findings.stream()
                .filter(row -> (row.level() == Finding.Level.OK) == passed)
                .toList();
    }
}
