/** The merge's part of a job graph. */
@NullMarked
package io.flinkmerge.internal.topology;

import org.jspecify.annotations.NullMarked;
