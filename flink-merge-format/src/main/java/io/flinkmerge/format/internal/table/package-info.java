/** Offers the format to Flink SQL. */
@NullMarked
package io.flinkmerge.format.internal.table;

import org.jspecify.annotations.NullMarked;
