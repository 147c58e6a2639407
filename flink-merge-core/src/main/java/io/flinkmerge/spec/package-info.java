/**
 * The specification of a merge, which SQL options and the Java builder both produce.
 *
 * @serial exclude
 */
@NullMarked
package io.flinkmerge.spec;

import org.jspecify.annotations.NullMarked;
