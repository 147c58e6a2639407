/**
 * Works on JSON as UTF-8 bytes. {@link io.flinkmerge.internal.json.JsonMerger} merges objects, and
 * {@link io.flinkmerge.internal.json.PathUpdates} edit a lazy tree by path.
 */
@NullMarked
package io.flinkmerge.internal.json;

import org.jspecify.annotations.NullMarked;
