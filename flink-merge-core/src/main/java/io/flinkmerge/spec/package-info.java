/** The specification of a merge, which SQL options and the Java builder both produce. */
@NullMarked
package io.flinkmerge.spec;

import org.jspecify.annotations.NullMarked;
