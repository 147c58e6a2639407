/** The byte format of values. Rows, events and keys are sequences of cells. */
@NullMarked
package io.flinkmerge.internal.cell;

import org.jspecify.annotations.NullMarked;
