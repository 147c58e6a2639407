/** Reading rows back from the place that a merge writes to. */
@NullMarked
package io.flinkmerge.lookup;

import org.jspecify.annotations.NullMarked;
