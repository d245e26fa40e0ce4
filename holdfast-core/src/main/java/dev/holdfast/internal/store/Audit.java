package dev.holdfast.internal.store;

import dev.holdfast.admin.AuditReport;
import dev.holdfast.internal.redis.Reply;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Gathers what the steps of an audit find. */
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

    /** Calls a script that answers with a cursor and problems, until the cursor is "0" again. */
    public void walk(Function<String, Reply> page) {
        String cursor = "0";
        do {
            Reply reply = page.apply(cursor).ok();
            cursor = reply.text();
            reply.array().rest(Reply::text).forEach(this::problem);
        } while (!cursor.equals("0") && problems.size() < MOST_PROBLEMS);
    }

    /**
     * As {@link #walk}, for a script that mends the problems that it tells of. It leaves keys of the wrong type alone.
     */
    public void mend(Function<String, Reply> page) {
        String cursor = "0";
        do {
            Reply reply = page.apply(cursor);
            if (reply.is("WRONG_TYPE")) {
                return;
            }
            cursor = reply.ok().text();
            reply.array().rest(Reply::text).forEach(this::repaired);
        } while (!cursor.equals("0"));
    }

    public void repaired(String problem) {
        if (repairs.size() < MOST_PROBLEMS) {
            repairs.add(problem);
        } else {
            unlistedRepairs++;
        }
    }

    public void problem(String problem) {
        if (problems.size() < MOST_PROBLEMS) {
            problems.add(problem);
        }
    }

    public void remark(String remark) {
        remarks.add(remark);
    }

    public AuditReport report() {
        if (problems.size() == MOST_PROBLEMS) {
            remark("The audit stopped after " + MOST_PROBLEMS + " problems. There may be more.");
        }
        if (unlistedRepairs > 0) {
            remark(unlistedRepairs + " more problems were mended.");
        }
        return new AuditReport(List.copyOf(problems), remarks, repairs);
    }
}
