/** The strategies, on cells. Each column gets its merger once, at start-up. */
@NullMarked
package io.flinkmerge.internal.strategy;

import org.jspecify.annotations.NullMarked;
