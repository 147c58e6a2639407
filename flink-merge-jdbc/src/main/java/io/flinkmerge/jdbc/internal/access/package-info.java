/** Reads and writes one table over JDBC. */
@NullMarked
package io.flinkmerge.jdbc.internal.access;

import org.jspecify.annotations.NullMarked;
