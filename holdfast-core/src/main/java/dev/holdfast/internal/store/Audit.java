package dev.holdfast.internal.store;

import dev.holdfast.admin.AuditReport;
import dev.holdfast.internal.redis.Reply;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Gathers what the parts of an audit find. */
public final class Audit {
    /** Beyond this, more lines would only bury the first ones. */
    private static final int MOST_PROBLEMS = 50;

    private final Set<String> problems = new LinkedHashSet<>();
    private final List<String> remarks = new ArrayList<>();
    private final List<String> repairs = new ArrayList<>();
    private long unlistedRepairs;

    /** Returns whether the reply is a refusal over a key's type, which it notes as a problem. */
    public boolean isWrongType(Reply reply) {
        if (!reply.is("WRONG_TYPE")) {
            return false;
        }
        reply.text();
        problem(reply.wrongType());
        return true;
    }

    /** Returns whether further problems would go unlisted. */
    public boolean isFull() {
        return problems.size() == MOST_PROBLEMS;
    }

    /** Notes the problems that a script lists next in its reply. */
    public void problems(Reply reply) {
        reply.array().rest(Reply::text).forEach(this::problem);
    }

    public void repaired(String problem) {
        if (repairs.size() < MOST_PROBLEMS) {
            repairs.add(problem);
        } else {
            unlistedRepairs++;
        }
    }

    public void problem(String problem) {
        if (!isFull()) {
            problems.add(problem);
        }
    }

    public void remark(String remark) {
        remarks.add(remark);
    }

    public AuditReport report() {
        if (isFull()) {
            remark("The audit stopped after " + MOST_PROBLEMS + " problems. There may be more.");
        }
        if (unlistedRepairs > 0) {
            remark(unlistedRepairs + " more problems were mended.");
        }
        return new AuditReport(List.copyOf(problems), remarks, repairs);
    }
}
