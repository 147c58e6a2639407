/** Prints what a savepoint holds for one key. */
@NullMarked
package io.flinkmerge.launcher.inspect;

import org.jspecify.annotations.NullMarked;
