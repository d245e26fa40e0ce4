/** Metrics and tracing through Micrometer, which the application must depend on itself. No other package needs it. */
@NullMarked
package dev.holdfast.micrometer;

import org.jspecify.annotations.NullMarked;
