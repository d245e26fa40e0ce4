package dev.holdfast.dashboard.internal.act;

import dev.holdfast.SourceId;
import org.jspecify.annotations.Nullable;

/**
 * What an operator is asked before an action.
 *
 * @param subject the cause or the job that it is limited to
 * @param paced whether a rate can be chosen
 */
public record Question(
        SourceId source,
        String title,
        @Nullable String subject,
        String consequence,
        String button,
        boolean destructive,
        boolean paced) {}
