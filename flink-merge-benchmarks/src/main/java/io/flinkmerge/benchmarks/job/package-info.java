/** One trial of a whole Flink job, inside the JVM that was started for it. */
@NullMarked
package io.flinkmerge.benchmarks.job;

import org.jspecify.annotations.NullMarked;
