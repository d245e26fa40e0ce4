package dev.holdfast.benchmarks.report;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;

/** Prints each section as it is finished, and all the targets together at the end. */
public final class Report {
    private final PrintWriter out;
    private final List<Target> targets = new ArrayList<>();
    private boolean sound = true;

    /** Starts the report with the environment. */
    public Report(PrintWriter out, Table environment) {
        this.out = out;
        print("Environment", environment.toString());
    }

    public void add(Section section) {
        print(section.title(), section.table().toString());
        sound &= section.errors() == 0;
        targets.addAll(section.targets());
    }

    /** Records a scenario that could not be finished. */
    public void addFailure(String scenario, RuntimeException cause) {
        print("Failed: " + scenario, cause.toString());
        sound = false;
        targets.add(new Target(scenario, "", "failed", Target.Verdict.INVALID));
    }

    /** Ends the report, and says whether every scenario ran and accounted for every job. */
    public boolean finish() {
        print("Targets", Target.table(targets).toString());
        return sound;
    }

    private void print(String title, String body) {
        out.print("### " + title + "\n\n" + body + "\n\n");
        out.flush();
    }
}
