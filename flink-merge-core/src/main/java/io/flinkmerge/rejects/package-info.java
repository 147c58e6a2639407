/** What a merge reports about the events that it could not apply as sent. */
@NullMarked
package io.flinkmerge.rejects;

import org.jspecify.annotations.NullMarked;
