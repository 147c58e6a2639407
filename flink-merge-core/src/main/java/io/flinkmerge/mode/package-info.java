/** The choices that a merge offers for order, deletes, errors and output. */
@NullMarked
package io.flinkmerge.mode;

import org.jspecify.annotations.NullMarked;
