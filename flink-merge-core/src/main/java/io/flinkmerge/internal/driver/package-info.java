/** The three ways to run the processor: streaming, batch, and as a keyed function. */
@NullMarked
package io.flinkmerge.internal.driver;

import org.jspecify.annotations.NullMarked;
