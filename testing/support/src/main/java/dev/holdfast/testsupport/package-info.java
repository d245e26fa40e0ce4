/** Network faults for tests. Start at {@link dev.holdfast.testsupport.FaultProxy}. */
@NullMarked
package dev.holdfast.testsupport;

import org.jspecify.annotations.NullMarked;
