/** Answers queries on a merge table from its target. */
@NullMarked
package io.flinkmerge.table.internal.delegate.select;

import org.jspecify.annotations.NullMarked;
