package dev.holdfast.admin;

import java.util.List;

/** What an audit found. */
public final class AuditReport {
    private final List<String> problems;
    private final List<String> remarks;
    private final List<String> repairs;

    /** Creates a report. */
    public AuditReport(List<String> problems, List<String> remarks, List<String> repairs) {
        this.problems = List.copyOf(problems);
        this.remarks = List.copyOf(remarks);
        this.repairs = List.copyOf(repairs);
    }

    /** Returns whether there are no problems. */
    public boolean isClean() {
        return problems.isEmpty();
    }

    /** Returns a sentence for each way in which the stored state is inconsistent. A long run of them is cut short. */
    public List<String> problems() {
        return problems;
    }

    /** Returns a sentence for each thing that is consistent but worth knowing, such as what other clients settled. */
    public List<String> remarks() {
        return remarks;
    }

    /** Returns a sentence for each problem that a repair has mended. A long run of them is cut short. */
    public List<String> repairs() {
        return repairs;
    }

    @Override
    public String toString() {
        return isClean() ? "clean" : String.join("\n", problems);
    }
}
