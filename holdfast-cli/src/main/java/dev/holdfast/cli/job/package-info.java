/** Commands about single jobs, and the export and import of a queue. */
@NullMarked
package dev.holdfast.cli.job;

import org.jspecify.annotations.NullMarked;
