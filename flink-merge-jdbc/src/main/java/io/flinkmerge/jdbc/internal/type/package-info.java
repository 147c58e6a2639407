/** Converts between Flink's values and a database's, and foresees which the database refuses. */
@NullMarked
package io.flinkmerge.jdbc.internal.type;

import org.jspecify.annotations.NullMarked;
