/** What each page and its JSON route show. The names in these records are those of the JSON. */
@NullMarked
package dev.holdfast.dashboard.internal.read;

import org.jspecify.annotations.NullMarked;
