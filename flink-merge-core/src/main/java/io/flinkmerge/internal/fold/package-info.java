/** The fold: a stored row and an event in, a named outcome out. It knows no state backend. */
@NullMarked
package io.flinkmerge.internal.fold;

import org.jspecify.annotations.NullMarked;
