/** The merge for the DataStream API. Start at {@link io.flinkmerge.datastream.Merge}. */
@NullMarked
package io.flinkmerge.datastream;

import org.jspecify.annotations.NullMarked;
