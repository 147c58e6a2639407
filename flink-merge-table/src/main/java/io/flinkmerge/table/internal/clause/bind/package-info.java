/** Resolves the names and types of a parsed MERGE, and refuses what cannot work. */
@NullMarked
package io.flinkmerge.table.internal.clause.bind;

import org.jspecify.annotations.NullMarked;
