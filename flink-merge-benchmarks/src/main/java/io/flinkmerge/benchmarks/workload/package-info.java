/** Generated events, and the plain fold that says which rows they must give. */
@NullMarked
package io.flinkmerge.benchmarks.workload;

import org.jspecify.annotations.NullMarked;
