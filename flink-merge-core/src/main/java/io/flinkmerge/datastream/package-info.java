/**
 * The merge for the DataStream API. Start at {@link io.flinkmerge.datastream.Merge}.
 *
 * @serial exclude
 */
@NullMarked
package io.flinkmerge.datastream;

import org.jspecify.annotations.NullMarked;
