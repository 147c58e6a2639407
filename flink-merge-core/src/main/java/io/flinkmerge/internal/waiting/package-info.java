/** Events that wait for their turn, and the pace at which a backlog is released. */
@NullMarked
package io.flinkmerge.internal.waiting;

import org.jspecify.annotations.NullMarked;
