/** Turns a bound MERGE into code that the fold can run. */
@NullMarked
package io.flinkmerge.table.internal.clause.compile;

import org.jspecify.annotations.NullMarked;
