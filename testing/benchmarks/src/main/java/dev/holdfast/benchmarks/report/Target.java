package dev.holdfast.benchmarks.report;

import java.math.BigDecimal;
import java.util.List;
import java.util.Locale;

/** A result beside what it should be. */
public record Target(String measure, String goal, String result, Verdict verdict) {

    /** How a result stands against its goal. */
    public enum Verdict {
        MET,
        MISSED,
        /** The run did not measure what it should have, so its result shows nothing either way. */
        INVALID,
        /** The result is given for information and has no goal. */
        REPORTED;

        public static Verdict of(boolean met) {
            return met ? MET : MISSED;
        }
    }

    /** What a result is counted in. */
    public enum Unit {
        TIMES("x"),
        PERCENT("%"),
        MILLIS(" ms"),
        SECONDS(" s"),
        PLAIN("");

        private final String suffix;

        Unit(String suffix) {
            this.suffix = suffix;
        }

        /** Returns a result with this unit. */
        public String show(double result) {
            return Numbers.value(result) + suffix;
        }

        private String showGoal(double goal) {
            return BigDecimal.valueOf(goal).stripTrailingZeros().toPlainString() + suffix;
        }
    }

    public static Target atLeast(String measure, double goal, Unit unit, double result) {
        return new Target(measure, "at least " + unit.showGoal(goal), unit.show(result), Verdict.of(result >= goal));
    }

    public static Target atMost(String measure, double goal, Unit unit, double result) {
        return new Target(measure, "at most " + unit.showGoal(goal), unit.show(result), Verdict.of(result <= goal));
    }

    public static Target below(String measure, double goal, Unit unit, double result) {
        return new Target(measure, "below " + unit.showGoal(goal), unit.show(result), Verdict.of(result < goal));
    }

    public static Target reported(String measure, Unit unit, double result) {
        return new Target(measure, "none", unit.show(result), Verdict.REPORTED);
    }

    static Table table(List<Target> targets) {
        Table table = new Table("Measure", "Target", "Result", "Verdict");
        for (Target target : targets) {
            String verdict = target.verdict.name().toLowerCase(Locale.ROOT);
            table.row(target.measure, target.goal, target.result, verdict);
        }
        return table;
    }

    /** Returns this result with no goal, for a run that the goal does not apply to. */
    public Target withoutGoal() {
        return new Target(measure, "none", result, Verdict.REPORTED);
    }

    /** Returns this target with its verdict withdrawn. */
    public Target invalid() {
        return new Target(measure, goal, result, Verdict.INVALID);
    }
}
