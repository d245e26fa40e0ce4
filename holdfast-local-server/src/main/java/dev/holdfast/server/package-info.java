/**
 * Throwaway Redis or Valkey servers on loopback: one {@link dev.holdfast.server.LocalServer}, a {@link
 * dev.holdfast.server.LocalCluster} or a {@link dev.holdfast.server.LocalSentinel}.
 *
 * <p>This is not an API. It is published only because the test kit and the demo need it, and it may change in any
 * release. Applications use {@code HoldfastKit}.
 */
@NullMarked
package dev.holdfast.server;

import org.jspecify.annotations.NullMarked;
