package dev.holdfast.system.fault;

import dev.holdfast.system.rig.Run;
import java.time.Instant;

/** The runs that a fault may cause to be repeated. */
sealed interface AllowedRepeats {
    boolean covers(Run run);

    /** Holdfast must ride the fault out with no repeat at all. */
    record None() implements AllowedRepeats {
        @Override
        public boolean covers(Run run) {
            return false;
        }
    }

    /** A worker was killed or frozen, and lost the jobs whose completion Redis had not accepted. */
    record LostOwner(int worker) implements AllowedRepeats {
        @Override
        public boolean covers(Run run) {
            return run.worker() == worker && run.acknowledgedAt().isEmpty();
        }
    }

    /** Claims and completions wait for no replica, so a failover may undo those that came after a known point. */
    record Failover(Instant replicatedUntil) implements AllowedRepeats {
        @Override
        public boolean covers(Run run) {
            return run.acknowledgedAt().filter(replicatedUntil::isAfter).isEmpty();
        }
    }
}
