/** Microbenchmarks of the JSON merge and the fold. */
@NullMarked
package io.flinkmerge.benchmarks.jmh;

import org.jspecify.annotations.NullMarked;
