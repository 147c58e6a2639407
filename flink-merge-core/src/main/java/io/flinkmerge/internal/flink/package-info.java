/** Every use of Flink's internal and experimental API for operators, state and job graphs. */
@NullMarked
package io.flinkmerge.internal.flink;

import org.jspecify.annotations.NullMarked;
