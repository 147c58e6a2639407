/** Splits MERGE text, resolves its names and has Flink compile its expressions. */
@NullMarked
package io.flinkmerge.table.internal.clause;

import org.jspecify.annotations.NullMarked;
