/**
 * A throwaway Redis or Valkey server on loopback.
 *
 * <p>This is not an API. It is published only because the test kit and the demo need it, and it may change in any
 * release. Applications use {@code HoldfastKit}.
 */
@NullMarked
package dev.holdfast.server;

import org.jspecify.annotations.NullMarked;
