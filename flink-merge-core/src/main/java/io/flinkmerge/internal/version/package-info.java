/**
 * What {@code version} ordering remembers of a row, so that events in any order give the row that
 * they would give sorted.
 *
 * <p>A row stores each version once, in a {@link io.flinkmerge.internal.version.VersionTable}, and
 * everything else refers to it by a small number, its <b>id</b>. Every column has the id of the
 * newest event that reached it. A column that is built from several events also has a
 * <b>history</b>, which says what part of its value is from when. All of it is in Flink state, so
 * changing one of the byte formats changes the state format.
 */
@NullMarked
package io.flinkmerge.internal.version;

import org.jspecify.annotations.NullMarked;
