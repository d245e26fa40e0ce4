/** Requests, responses and the checks on them. Nothing here knows of jobs. */
@NullMarked
package dev.holdfast.dashboard.internal.http;

import org.jspecify.annotations.NullMarked;
