/** Writes to another connector. */
@NullMarked
package io.flinkmerge.table.internal.delegate.sink;

import org.jspecify.annotations.NullMarked;
