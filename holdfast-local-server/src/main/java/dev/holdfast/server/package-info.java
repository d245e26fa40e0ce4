/** A throwaway Redis or Valkey server on loopback. Start at {@link dev.holdfast.server.LocalServer}. */
@NullMarked
package dev.holdfast.server;

import org.jspecify.annotations.NullMarked;
