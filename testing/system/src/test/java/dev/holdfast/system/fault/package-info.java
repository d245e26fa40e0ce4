/**
 * Strikes a rig with faults in an order that follows from a seed, and judges the ledger afterwards. A test starts from
 * {@link dev.holdfast.system.fault.Schedule}, and docs/faults.md describes the method.
 */
@NullMarked
package dev.holdfast.system.fault;

import org.jspecify.annotations.NullMarked;
