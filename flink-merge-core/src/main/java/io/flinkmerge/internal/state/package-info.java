/** The versioned forms in which keys, rows and events are stored, and their migration. */
@NullMarked
package io.flinkmerge.internal.state;

import org.jspecify.annotations.NullMarked;
