/** Topics and groups in Redis: the client's side of the scripts in {@code lua/topic} and {@code lua/group}. */
@NullMarked
package dev.holdfast.internal.topic;

import org.jspecify.annotations.NullMarked;
