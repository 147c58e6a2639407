/** Reads another connector as a stream. */
@NullMarked
package io.flinkmerge.table.internal.delegate.scan;

import org.jspecify.annotations.NullMarked;
