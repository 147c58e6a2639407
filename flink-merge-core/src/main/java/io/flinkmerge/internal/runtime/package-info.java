/** What the operators and the function share: state, output, metrics and reports. */
@NullMarked
package io.flinkmerge.internal.runtime;

import org.jspecify.annotations.NullMarked;
