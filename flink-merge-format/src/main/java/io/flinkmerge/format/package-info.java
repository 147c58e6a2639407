/** The {@code merge-json} format, which reads JSON messages that hold partial updates. */
@NullMarked
package io.flinkmerge.format;

import org.jspecify.annotations.NullMarked;
