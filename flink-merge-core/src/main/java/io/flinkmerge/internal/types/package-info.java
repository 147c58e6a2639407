/** What the library knows about Flink's types, and about names that users type. */
@NullMarked
package io.flinkmerge.internal.types;

import org.jspecify.annotations.NullMarked;
