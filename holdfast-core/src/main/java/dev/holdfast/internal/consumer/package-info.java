/** The life of a claimed job, which workers and the pull API share. */
@NullMarked
package dev.holdfast.internal.consumer;

import org.jspecify.annotations.NullMarked;
