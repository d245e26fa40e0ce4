package dev.holdfast.cli.inspect;

import dev.holdfast.Holdfast;
import dev.holdfast.admin.Finding;
import dev.holdfast.cli.console.Terminal;
import dev.holdfast.cli.format.JsonLine;
import dev.holdfast.cli.format.Text;
import dev.holdfast.cli.invocation.Invocation;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** Says what would lose jobs or hold them up, and how to mend it. */
@Command(
        name = "doctor",
        header = "Check the server's setup, and that jobs are being worked on.",
        description = "Looks at each primary's version, eviction policy, persistence, replicas and memory, and for"
                + " queues with no worker, expired leases and old pending entries. It changes nothing, and exits with"
                + " 1 if a server is set up to lose jobs.",
        sortOptions = false)
public final class DoctorCommand implements Callable<Integer> {
    private static final String ROW = "  %-9s  %-11s  %s";

    private final Invocation invocation;

    @Option(names = "--json", description = "Print a JSON object for each finding.")
    private boolean json;

    /** Creates the command. */
    public DoctorCommand(Invocation invocation) {
        this.invocation = invocation;
    }

    @Override
    public Integer call() {
        List<Finding> findings;
        try (Holdfast holdfast = invocation.server().connect()) {
            findings = holdfast.doctor();
        }
        Terminal terminal = invocation.terminal();
        if (json) {
            findings.forEach(finding -> terminal.print(asJson(finding)));
        } else {
            printBySubject(findings, terminal);
        }
        terminal.flush();
        if (findings.stream().noneMatch(finding -> finding.level() == Finding.Level.DANGER)) {
            return ExitCode.OK;
        }
        terminal.note("Redis is set up to lose jobs.");
        return ExitCode.SOFTWARE;
    }

    private static void printBySubject(List<Finding> findings, Terminal terminal) {
        String subject = "";
        for (Finding finding : findings) {
            if (!finding.subject().equals(subject)) {
                subject = finding.subject();
                terminal.print(Text.escape(subject));
            }
            String level =
                    finding.level() == Finding.Level.OK ? "ok" : finding.level().name();
            terminal.print(ROW.formatted(level, word(finding.check()), Text.escape(finding.text())));
            finding.fix().ifPresent(fix -> terminal.print(ROW.formatted("", "", "Fix: " + Text.escape(fix))));
        }
    }

    private static String asJson(Finding finding) {
        JsonLine line = new JsonLine()
                .put("subject", finding.subject())
                .put("check", word(finding.check()))
                .put("level", word(finding.level()))
                .put("text", finding.text());
        finding.fix().ifPresent(fix -> line.put("fix", fix));
        return line.toString();
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }
}
