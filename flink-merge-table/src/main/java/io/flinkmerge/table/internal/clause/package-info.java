/** MERGE clauses, in three steps: {@code parse}, {@code bind} and {@code compile}. */
@NullMarked
package io.flinkmerge.table.internal.clause;

import org.jspecify.annotations.NullMarked;
