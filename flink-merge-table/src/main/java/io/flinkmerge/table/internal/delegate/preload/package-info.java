/** Reads a target whole, in a way that survives failures. */
@NullMarked
package io.flinkmerge.table.internal.delegate.preload;

import org.jspecify.annotations.NullMarked;
