/** Fails jobs at seeded points, and compares what they leave with a fold that met no fault. */
@NullMarked
package io.flinkmerge.table.failure;

import org.jspecify.annotations.NullMarked;
