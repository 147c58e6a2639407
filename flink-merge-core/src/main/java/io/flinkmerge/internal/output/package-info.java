/** How merged rows leave: as a changelog, at once or after being held back. */
@NullMarked
package io.flinkmerge.internal.output;

import org.jspecify.annotations.NullMarked;
