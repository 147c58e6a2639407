/** The {@code merge} connector: its options, its sink and its source. */
@NullMarked
package io.flinkmerge.table.internal.connector;

import org.jspecify.annotations.NullMarked;
