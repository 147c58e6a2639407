/**
 * Runs another Flink connector on behalf of a merge table: as its target, the scan that preloads
 * it, its source of events or its sink for rejects. Start at {@link
 * io.flinkmerge.table.internal.delegate.DelegatedTable}.
 */
@NullMarked
package io.flinkmerge.table.internal.delegate;

import org.jspecify.annotations.NullMarked;
