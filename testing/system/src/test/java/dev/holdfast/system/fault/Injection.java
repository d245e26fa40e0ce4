package dev.holdfast.system.fault;

import java.time.Instant;

/** The moment at which a fault began, and the repeats that it may cause. */
record Injection(Instant at, AllowedRepeats excuse) {}
