/** The command behind {@code bin/benchmark}: it plans trials and runs each in its own JVM. */
@NullMarked
package io.flinkmerge.benchmarks;

import org.jspecify.annotations.NullMarked;
