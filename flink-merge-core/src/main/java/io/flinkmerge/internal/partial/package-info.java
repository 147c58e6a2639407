/** Writing from the merge's own task to a target that takes single columns, and may refuse them. */
@NullMarked
package io.flinkmerge.internal.partial;

import org.jspecify.annotations.NullMarked;
