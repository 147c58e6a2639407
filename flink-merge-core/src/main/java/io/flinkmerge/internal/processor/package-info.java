/** What the operators and the function share: state, output, metrics and reports. */
@NullMarked
package io.flinkmerge.internal.processor;

import org.jspecify.annotations.NullMarked;
