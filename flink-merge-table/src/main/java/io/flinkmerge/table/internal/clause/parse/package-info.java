/** Cuts MERGE text into its parts. Queries and expressions stay text, for Flink to parse. */
@NullMarked
package io.flinkmerge.table.internal.clause.parse;

import org.jspecify.annotations.NullMarked;
