/** Turns a message into a row: its envelope, its supplied columns, or why it is unreadable. */
@NullMarked
package io.flinkmerge.format.internal.message;

import org.jspecify.annotations.NullMarked;
