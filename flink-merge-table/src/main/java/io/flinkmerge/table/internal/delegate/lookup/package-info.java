/** Reads single rows of a target by their key. */
@NullMarked
package io.flinkmerge.table.internal.delegate.lookup;

import org.jspecify.annotations.NullMarked;
