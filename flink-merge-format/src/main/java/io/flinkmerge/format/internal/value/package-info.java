/** Finds values in JSON text, and converts them to SQL types. */
@NullMarked
package io.flinkmerge.format.internal.value;

import org.jspecify.annotations.NullMarked;
