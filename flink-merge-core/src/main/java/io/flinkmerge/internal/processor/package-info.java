/** What happens to one event of one key, whichever driver runs it. */
@NullMarked
package io.flinkmerge.internal.processor;

import org.jspecify.annotations.NullMarked;
