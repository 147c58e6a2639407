/** The {@code partial-jdbc} connector as Flink sees it: its options, its sink and its source. */
@NullMarked
package io.flinkmerge.jdbc.internal.connector;

import org.jspecify.annotations.NullMarked;
