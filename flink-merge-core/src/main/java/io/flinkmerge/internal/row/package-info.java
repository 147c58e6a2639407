/** Keys, events and stored rows, and which cell of them holds what. */
@NullMarked
package io.flinkmerge.internal.row;

import org.jspecify.annotations.NullMarked;
