/**
 * How one column combines its stored value with an incoming one.
 *
 * @serial exclude
 */
@NullMarked
package io.flinkmerge.strategy;

import org.jspecify.annotations.NullMarked;
