/**
 * The program behind {@code bin/flink-merge}. It is not a library: nothing here is API.
 *
 * <p>A statement comes from a {@code Script} or the {@code Prompt} to the {@code Shell}, which has
 * the {@code SqlSession} execute it on the {@code LocalCluster} and {@code Jobs} wait for it.
 */
@NullMarked
package io.flinkmerge.launcher;

import org.jspecify.annotations.NullMarked;
