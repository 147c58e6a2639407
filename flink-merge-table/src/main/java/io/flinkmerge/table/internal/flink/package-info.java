/** The module's uses of Flink's internal and legacy API, which can change with any release. */
@NullMarked
package io.flinkmerge.table.internal.flink;

import org.jspecify.annotations.NullMarked;
