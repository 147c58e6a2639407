/** How one column combines its stored value with an incoming one. */
@NullMarked
package io.flinkmerge.strategy;

import org.jspecify.annotations.NullMarked;
