/** Where a subtask keeps its rows: keyed state, and the cache in front of it. */
@NullMarked
package io.flinkmerge.internal.store;

import org.jspecify.annotations.NullMarked;
