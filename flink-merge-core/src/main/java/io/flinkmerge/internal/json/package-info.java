/**
 * Merges JSON objects as UTF-8 bytes; {@link io.flinkmerge.internal.json.JsonMerger} is the way in.
 */
@NullMarked
package io.flinkmerge.internal.json;

import org.jspecify.annotations.NullMarked;
