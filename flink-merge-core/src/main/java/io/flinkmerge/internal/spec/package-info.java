/** The specification as the rest of the library reads it, and all the rules that it must meet. */
@NullMarked
package io.flinkmerge.internal.spec;

import org.jspecify.annotations.NullMarked;
