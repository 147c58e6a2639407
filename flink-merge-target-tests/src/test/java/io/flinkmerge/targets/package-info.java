/** Merge tables against real targets. */
@NullMarked
package io.flinkmerge.targets;

import org.jspecify.annotations.NullMarked;
