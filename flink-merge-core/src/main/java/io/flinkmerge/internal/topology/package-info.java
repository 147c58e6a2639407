/** The merge as Flink operators, and the part of a job that they make up. */
@NullMarked
package io.flinkmerge.internal.topology;

import org.jspecify.annotations.NullMarked;
