/** Small, complete programs. The manual quotes them, and a test runs them. */
@NullMarked
package io.flinkmerge.examples;

import org.jspecify.annotations.NullMarked;
