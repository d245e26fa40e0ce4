/**
 * Throwaway Redis or Valkey servers on loopback: one {@link dev.holdfast.server.LocalServer}, a {@link
 * dev.holdfast.server.LocalCluster} or a {@link dev.holdfast.server.LocalSentinel}.
 */
@NullMarked
package dev.holdfast.server;

import org.jspecify.annotations.NullMarked;
