/** Loading rows from the target, by a preload or by lookups, and forgetting them again. */
@NullMarked
package io.flinkmerge.internal.loading;

import org.jspecify.annotations.NullMarked;
