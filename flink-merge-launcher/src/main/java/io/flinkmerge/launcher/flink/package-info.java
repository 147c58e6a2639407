/** All the launcher's uses of Flink's internal API: its embedded cluster and its SQL client. */
@NullMarked
package io.flinkmerge.launcher.flink;

import org.jspecify.annotations.NullMarked;
