/** The merge for Flink SQL: the options of the {@code merge} connector, and MERGE INTO. */
@NullMarked
package io.flinkmerge.table;

import org.jspecify.annotations.NullMarked;
